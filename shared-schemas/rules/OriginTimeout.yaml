description: In seconds.
x-hint: send a whole number of seconds from 1 to 120
type: integer
minimum: 1
maximum: 120
examples: [30]
