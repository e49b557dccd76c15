description: |
  What a control counts over: the last so much time, up to `366d`, or a calendar period. `maxSum`, `maxCount`
  and `maxDistinct` need it.
x-hint: 'send a duration such as "1h", or an object such as {"calendar": "day", "timeZone": "America/New_York"}'
x-or-hint: 'for a calendar period an object such as {"calendar": "day"}'
oneOf:
  - $ref: Duration.yaml
  - type: integer
    format: int64
    minimum: 1
    maximum: 999999999999
    x-hint: send a whole number of seconds above zero, or a duration such as "1500ms"
  - $ref: CalendarWindow.yaml
  - type: "null"
examples: [1h, { calendar: day, timeZone: America/New_York }]
