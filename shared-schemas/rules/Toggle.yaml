description: Turns a rule off or on.
x-request: true
type: object
additionalProperties: false
required: [disabled]
properties:
  disabled:
    $ref: Disabled.yaml
