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
    description: What was asked, or for a capture the total so far. A void and an expiry have none.
