description: One page of the ledger.
type: object
required: [transactions]
properties:
  transactions:
    description: By their arrival, newest first, or with `after` oldest first. It may be short or empty though more follow.
    type: array
    maxItems: 1000
    items:
      $ref: Payment.yaml
  next:
    $ref: Cursor.yaml
    description: Send it as `before` to get the next page, or as `after` if this one had that. The last page has none.
  end:
    $ref: Cursor.yaml
    description: Only with `after`. Send the first page's as `before` with the others, and all show the events up to one moment.
  since:
    $ref: Time.yaml
    description: Only with `after`. Of what arrived earlier, only open holds are kept.
  denialsSince:
    $ref: Time.yaml
    description: Only with `after`, and if any denial has been dropped. Those from this time on are all kept.
