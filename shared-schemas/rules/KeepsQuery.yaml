description: Pass the request's query string on.
type: boolean
examples: [true]
