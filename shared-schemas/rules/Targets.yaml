description: All targets, by name.
type: array
items:
  $ref: Target.yaml
