description: |
  When it happened: epoch milliseconds (a number, whose fraction is dropped, or a string of digits), or RFC 3339
  with an offset. Absent means now. Up to 2 seconds ahead (the server's `--max-skew`) is recorded as now.
x-hint: send epoch milliseconds, or a string such as "2026-07-17T09:59:51.312Z"
oneOf:
  - type: number
    format: double
    minimum: -9000000000000000000
    maximum: 9000000000000000000
    x-hint: send epoch milliseconds, which have 13 digits
  - type: string
    pattern: '^([0-9]{1,19}|[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?([Zz]|[+-][0-9]{2}:?[0-9]{2}))$'
    maxLength: 1000
    x-hint: >-
      send epoch milliseconds as digits only, or an RFC 3339 time such as "2026-07-17T09:59:51.312Z". That needs
      the date, the time with its seconds, and an offset written Z, +02:00 or +0200, without which it is ambiguous
  - type: "null"
examples: [1478192204000, "2016-11-03T16:56:44.000Z"]
