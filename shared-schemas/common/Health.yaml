description: The answer to a probe.
type: object
required: [status]
properties:
  status:
    $ref: HealthStatus.yaml
