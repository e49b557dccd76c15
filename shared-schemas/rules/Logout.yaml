description: How to end Cognito's own session.
type: object
required: [logoutUrl]
properties:
  logoutUrl:
    description: Send the browser here.
    type: string
    minLength: 1
    maxLength: 16384
    examples: ["https://auth.example.org/logout?client_id=abc&logout_uri=https%3A%2F%2Fconsole.example.org%2F"]
