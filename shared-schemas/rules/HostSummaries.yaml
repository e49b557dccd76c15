description: All hosts of a target, by name.
type: array
items:
  $ref: HostSummary.yaml
