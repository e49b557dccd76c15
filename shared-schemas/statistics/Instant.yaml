description: An instant, in milliseconds since the Unix epoch.
type: integer
format: int64
minimum: -9007199254740991
maximum: 9007199254740991
examples: [1784282400000]
