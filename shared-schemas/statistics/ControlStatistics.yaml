description: How often each control is exceeded.
type: object
required: [controls]
properties:
  controls:
    description: One for each control that is in force, ordered by name.
    type: array
    maxItems: 1000
    items:
      $ref: ControlTally.yaml
