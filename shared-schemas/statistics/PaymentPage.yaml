description: One page of the ledger.
type: object
required: [transactions]
properties:
  transactions:
    description: Newest first, by their arrival. It may be short or empty though more follow.
    type: array
    maxItems: 1000
    items:
      $ref: Payment.yaml
  next:
    $ref: Cursor.yaml
    description: Send it as `before` to get the next page. The last page has none.
