description: The decision on a check. A retry of a recorded `id` gets its first decision again.
type: object
required: [allowed, limits]
properties:
  allowed:
    description: No limit was exceeded, and the transaction is recorded.
    type: boolean
    examples: [true]
  limits:
    description: One entry per limit, in the order of the request.
    type: array
    minItems: 1
    maxItems: 64
    items:
      $ref: LimitResult.yaml
