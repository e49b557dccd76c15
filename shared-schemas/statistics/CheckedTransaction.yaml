description: A transaction that happens now. It takes no `timestamp`, because back-dating would dodge a limit.
x-request: true
x-hint: 'send an object such as {"amount": 10, "keys": ["card:81"]}'
type: object
additionalProperties: false
required: [amount]
properties:
  amount:
    $ref: Amount.yaml
  currency:
    description: The namespace that it counts in. Without one, it counts only where none is asked for.
    oneOf: [{ $ref: Currency.yaml }, { type: "null" }]
  keys:
    $ref: Keys.yaml
  id:
    description: Makes a retry count once. Without ids, equal transactions all count.
    oneOf: [{ $ref: Id.yaml }, { type: "null" }]
