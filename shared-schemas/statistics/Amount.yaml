description: |
  A decimal of magnitude below 10^18, as a JSON number or the same spelling in a string. Negative and zero are
  ordinary. It is read from its text, never through a float: exact to 9 places, further places round half to even.
x-hint: send a decimal number such as 12.3 or "12.30", as a JSON number or a string
oneOf:
  - type: number
    format: double
    exclusiveMinimum: -1000000000000000000
    exclusiveMaximum: 1000000000000000000
    x-exact: true
    x-hint: send an amount whose magnitude is below 10^18
  - type: string
    pattern: '^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?$'
    maxLength: 1000
    x-hint: >-
      send a finite decimal number such as "12.30". Use a point for decimals, and no comma, space, plus sign,
      leading zero or currency symbol
examples: [12.3, "12.30"]
