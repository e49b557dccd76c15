description: The traffic of one currency. Without `currency`, that of the transactions sent without one.
type: object
required: [count]
properties:
  currency:
    $ref: Currency.yaml
  count:
    $ref: Count.yaml
