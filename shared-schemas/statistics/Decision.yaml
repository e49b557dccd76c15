description: Whether a transaction may go through. A retry gets the first `allowed` and `deniedBy` again.
type: object
required: [allowed, deniedBy, controls]
properties:
  allowed:
    description: Whether to let the payment through. If so, it has been recorded, unless this is a dry run.
    type: boolean
    examples: [true]
  approvedAmount:
    $ref: FigureText.yaml
    description: How much is allowed, if the request had `allowPartial`. It may be less than was asked.
  deniedBy:
    description: The controls that denied it, sorted, with `@block` for a block. Empty when it is allowed.
    type: array
    maxItems: 1001
    items:
      $ref: DeniedBy.yaml
  blockedKeys:
    description: The keys that are blocked, if `deniedBy` has `@block` or the decision was forced.
    type: array
    maxItems: 16
    items:
      $ref: Key.yaml
  retryAt:
    $ref: Time.yaml
    description: |
      The first moment when the same transaction would be allowed under a new id, if nothing else happened and no
      hold expired. It is absent if waiting cannot help.
  controls:
    description: What is used and left after this decision, for each control and key that applied.
    type: array
    maxItems: 16000
    items:
      $ref: Standing.yaml
