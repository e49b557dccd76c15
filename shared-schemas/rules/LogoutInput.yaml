description: Where to go after signing out.
x-request: true
type: object
additionalProperties: false
required: [returnTo]
properties:
  returnTo:
    $ref: ConsoleUrl.yaml
