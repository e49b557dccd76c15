description: A transaction, and the limits that it must keep within to be recorded.
x-request: true
x-hint: send an object with a transaction and its limits
type: object
additionalProperties: false
required: [transaction, limits]
properties:
  transaction:
    $ref: CheckedTransaction.yaml
  limits:
    description: All are decided in one atomic step.
    x-hint: send an array of at least one limit
    type: array
    minItems: 1
    maxItems: 64
    items:
      $ref: Limit.yaml
  recordDenied:
    description: Record the transaction even if it is denied, so that attempts count. Absent means false.
    type: [boolean, "null"]
    examples: [true]
