description: One payment, refund or other amount at a point in time. `null` in an optional field means absent.
x-request: true
type: object
additionalProperties: false
required: [amount]
properties:
  amount:
    $ref: Amount.yaml
  timestamp:
    $ref: Timestamp.yaml
