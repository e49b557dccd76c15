description: A number of transactions.
x-hint: send a whole number from 0 to 9007199254740991
type: integer
format: int64
minimum: 0
maximum: 9007199254740991
examples: [1]
