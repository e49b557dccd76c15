description: |
  The day on which a week, a month or a quarter begins. For a week, 1 is Monday. The 29th to 31st mean the last day of a
  shorter month.
x-hint: send a whole number from 1 to 31
type: integer
format: int32
minimum: 1
maximum: 31
examples: [15]
