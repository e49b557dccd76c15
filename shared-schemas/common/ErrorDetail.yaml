description: One fault in a request.
type: object
required: [path, message]
properties:
  path:
    description: A JSON Pointer into the body (empty for the body as a whole), or `/name` for a parameter.
    type: string
    maxLength: 500
    examples: [/amount]
  message:
    description: What is wrong there, and what to send instead.
    type: string
    minLength: 1
    maxLength: 1000
    examples: [is required]
