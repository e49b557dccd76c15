description: The answer to a probe.
type: object
additionalProperties: false
required: [status]
properties:
  status:
    $ref: HealthStatus.yaml
