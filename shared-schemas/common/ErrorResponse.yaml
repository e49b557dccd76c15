description: The body of every failure.
type: object
additionalProperties: false
required: [error]
properties:
  error:
    $ref: Failure.yaml
