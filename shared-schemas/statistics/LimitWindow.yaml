description: How far back the limit looks, up to the server's retention. Absent means the server's window.
x-hint: send a duration such as "10s", or a whole number of seconds
oneOf:
  - $ref: Duration.yaml
  - type: integer
    format: int64
    minimum: 1
    maximum: 999999999999
    x-hint: send a whole number of seconds above zero, or a duration such as "1500ms"
  - type: "null"
examples: [10s, 10]
