description: The number of transactions.
type: integer
format: int64
minimum: 0
maximum: 9007199254740991
examples: [1]
