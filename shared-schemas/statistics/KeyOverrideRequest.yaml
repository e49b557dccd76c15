description: A key, and its other limits as an `OverrideRequest` has them.
x-request: true
x-hint: 'send an object such as {"key": "card:81", "maxSum": "2000"}'
type: object
additionalProperties: false
required: [key]
properties:
  key:
    $ref: Key.yaml
  maxSum:
    description: The highest sum in the window.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  maxCount:
    description: The most transactions in the window.
    oneOf: [{ $ref: Count.yaml }, { type: "null" }]
  maxDistinct:
    description: The most distinct keys in the window.
    oneOf: [{ $ref: MaxDistinctOverride.yaml }, { type: "null" }]
  maxAmount:
    description: The highest amount of one transaction.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  allowOnly:
    description: A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    x-hint: send an array of 1 to 256 keys or ranges, such as ["mcc:3000..3999", "mcc:7011"]
    type: [array, "null"]
    minItems: 1
    maxItems: 256
    items:
      $ref: Key.yaml
  denyAny:
    description: A payment may have none of these keys. An empty list denies none.
    x-hint: send an array of keys or ranges, such as ["mcc:7995"]
    type: [array, "null"]
    maxItems: 256
    items:
      $ref: Key.yaml
  startDay:
    description: In place of the calendar's. Only an override without `until` can have it.
    oneOf: [{ $ref: StartDay.yaml }, { type: "null" }]
  timeZone:
    description: An IANA time zone, in place of the calendar's. Only an override without `until` can have it.
    x-hint: send the name of an IANA time zone, such as "America/New_York"
    type: [string, "null"]
    minLength: 1
    maxLength: 64
    examples: [America/New_York]
  until:
    $ref: Until.yaml
