description: A window that starts again from zero at local midnight.
x-stored: true
x-hint: 'send an object such as {"calendar": "day", "timeZone": "America/New_York"}'
type: object
additionalProperties: false
required: [calendar]
properties:
  calendar:
    $ref: Calendar.yaml
  timeZone:
    description: An IANA time zone. Absent means UTC.
    x-hint: send the name of an IANA time zone, such as "America/New_York"
    type: [string, "null"]
    minLength: 1
    maxLength: 64
    examples: [America/New_York]
  startDay:
    description: Absent means 1.
    oneOf: [{ $ref: StartDay.yaml }, { type: "null" }]
