description: The largest keys of a window.
type: object
required: [keys]
properties:
  keys:
    description: Largest first, and ties by key.
    type: array
    maxItems: 100
    items:
      $ref: KeyStatistics.yaml
