description: One thing that happened to a payment.
type: object
required: [type, time]
properties:
  type:
    $ref: PaymentEventType.yaml
  time:
    $ref: Time.yaml
    description: When the server learnt of it, or when the hold ended.
  amount:
    $ref: FigureText.yaml
    description: What was allowed, denied, cleared or reversed. For a capture it is the total so far.
  eventId:
    $ref: RecordedId.yaml
    description: That of a clearing or a reversal, or the id of an increment.
  final:
    description: Whether a clearing ended the hold.
    type: boolean
    examples: [true]
  increment:
    $ref: RecordedId.yaml
    description: The increment that a reversal took back.
  cursor:
    $ref: Cursor.yaml
    description: Only with `after`. Events took effect in the order of these, read as whole numbers.
  renews:
    description: Only with `after`. The increment had a `holdFor`.
    type: boolean
    examples: [true]
