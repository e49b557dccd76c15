description: A transaction in the ledger, and what has become of it.
type: object
required: [time, status, amount, counted, keys, history]
properties:
  id:
    $ref: RecordedId.yaml
    description: Absent if it had none of its own.
  time:
    $ref: Time.yaml
    description: When it counts, which is its `timestamp` or else its arrival.
  status:
    $ref: PaymentStatus.yaml
  amount:
    $ref: FigureText.yaml
    description: What was first asked. Zero while it is `awaited`.
  counted:
    $ref: FigureText.yaml
    description: What it counts for now. With both `key` and `control`, what it adds to that `sum`.
  currency:
    $ref: Currency.yaml
  keys:
    description: Its keys, but for those that have been erased.
    type: array
    maxItems: 16
    items:
      $ref: Key.yaml
  increments:
    $ref: RecordedId.yaml
    description: For a denied increment, the payment that it would have raised. An allowed one is in that one's `history`, and is listed too only with `after`.
  holdEndsAt:
    $ref: Time.yaml
    description: When it expires, while it is `held`.
  deniedBy:
    description: The controls that denied it, sorted, with `@block` for a block. `/denials` has their figures.
    type: array
    maxItems: 1001
    items:
      $ref: DeniedBy.yaml
  overruled:
    description: Only with `after`. This denial came to count all the same, under a later entry with its id.
    type: boolean
    examples: [true]
  erased:
    description: Only with `after`. It had keys that `keys` lacks.
    type: boolean
    examples: [true]
  resets:
    description: Only with `after`. Those of its keys that have been reset since.
    type: array
    maxItems: 16
    items:
      $ref: PaymentKeyReset.yaml
  history:
    description: Oldest first. Of its captures without an `eventId`, the latest 100 are kept.
    type: array
    maxItems: 400
    items:
      $ref: PaymentEvent.yaml
