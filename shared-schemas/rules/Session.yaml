description: The tokens. The refresh token is only in the cookie.
type: object
required: [accessToken, idToken, expiresIn]
properties:
  accessToken:
    description: Send this as the bearer token.
    type: string
    minLength: 1
    maxLength: 65536
    examples: [header.claims.signature]
  idToken:
    description: Says who signed in.
    type: string
    minLength: 1
    maxLength: 65536
    examples: [header.claims.signature]
  expiresIn:
    description: The seconds until both expire.
    type: integer
    format: int32
    minimum: 0
    maximum: 86400
    examples: [3600]
