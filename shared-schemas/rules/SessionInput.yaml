description: What Cognito's sign-in page sent the console.
x-request: true
type: object
additionalProperties: false
required: [code, redirectUri]
properties:
  code:
    description: The authorization code.
    type: string
    minLength: 1
    maxLength: 4096
    examples: [5e7c0a52-1d3b-4f69-8a27-c94b6e10d3f8]
  redirectUri:
    $ref: ConsoleUrl.yaml
  codeVerifier:
    description: The PKCE verifier, if a challenge was sent.
    type: string
    minLength: 1
    maxLength: 128
    examples: [a-random-text-of-43-to-128-letters-or-digits]
