description: A transaction that asks to go through. `null` in an optional field means absent.
x-request: true
x-hint: 'send an object such as {"id": "auth_1", "amount": "120.00", "keys": ["card:81"]}'
type: object
additionalProperties: false
required: [amount]
properties:
  id:
    description: Makes a retry count once. It is required, here or as `Idempotency-Key`, except in a dry run.
    oneOf: [{ $ref: Id.yaml }, { type: "null" }]
  amount:
    $ref: Amount.yaml
  currency:
    description: The currency of the amount.
    oneOf: [{ $ref: Currency.yaml }, { type: "null" }]
  keys:
    $ref: Keys.yaml
  holdFor:
    description: Voids the transaction after this time unless it has been captured. At most `--correction-period`.
    oneOf: [{ $ref: Duration.yaml }, { type: "null" }]
  increments:
    description: |
      The id of a payment that this raises by `amount`. It takes that payment's keys and currency, and adds to no count of
      approved payments. `holdFor` then renews the payment's hold.
    oneOf: [{ $ref: Id.yaml }, { type: "null" }]
  allowPartial:
    description: If only `maxSum` or `maxAmount` is exceeded, allow the largest amount that fits. Absent means false.
    x-hint: send true or false
    type: [boolean, "null"]
    examples: [true]
  force:
    description: |
      The network has approved it already, so allow it whatever controls and blocks say. It may have the id of a denied,
      voided or expired payment, which then counts. Absent means false.
    x-hint: send true or false
    type: [boolean, "null"]
    examples: [true]
  timestamp:
    $ref: Timestamp.yaml
    description: When the network approved it. It needs `force`, because back-dating would dodge a control.
  dryRun:
    description: Only ask what the decision would be, and record nothing. Absent means false.
    x-hint: send true or false
    type: [boolean, "null"]
    examples: [true]
