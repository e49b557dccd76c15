description: One page of denials.
type: object
required: [denials]
properties:
  denials:
    description: Newest first.
    type: array
    maxItems: 1000
    items:
      $ref: Denial.yaml
  next:
    $ref: Cursor.yaml
    description: Send it as `before` to get the next page. The last page has none.
