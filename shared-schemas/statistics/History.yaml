description: A window, step by step.
type: object
required: [points]
properties:
  points:
    description: Oldest first, empty steps included. Steps align to the epoch, so the first and last are partial.
    type: array
    minItems: 1
    maxItems: 1000
    items:
      $ref: Point.yaml
