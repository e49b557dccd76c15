description: One payment, refund or other amount at a point in time. `null` in an optional field means absent.
x-request: true
x-hint: 'send an object such as {"amount": 12.3}'
type: object
additionalProperties: false
required: [amount]
properties:
  amount:
    $ref: Amount.yaml
  timestamp:
    $ref: Timestamp.yaml
  currency:
    description: The namespace that it counts in. Without one, it counts only where none is asked for.
    oneOf: [{ $ref: Currency.yaml }, { type: "null" }]
  keys:
    $ref: Keys.yaml
  id:
    description: Makes a retry count once. Without ids, equal transactions all count.
    oneOf: [{ $ref: Id.yaml }, { type: "null" }]
