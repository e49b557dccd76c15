description: A transaction that was denied, or that exceeded a control and was allowed all the same.
type: object
required: [id, amount, keys, time, allowed, deniedBy, controls]
properties:
  id:
    $ref: RecordedId.yaml
  amount:
    $ref: FigureText.yaml
    description: The transaction's amount.
  currency:
    $ref: Currency.yaml
  keys:
    description: The transaction's keys.
    type: array
    maxItems: 16
    items:
      $ref: Key.yaml
  time:
    $ref: Time.yaml
    description: When it was decided.
  allowed:
    description: True if only shadow controls were exceeded, or if it was forced.
    type: boolean
    examples: [false]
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
  controls:
    description: What was used and left at that moment, with each control's version and limits.
    type: array
    maxItems: 16000
    items:
      $ref: Standing.yaml
