description: The conditions. There may be none.
type: array
maxItems: 100
items:
  $ref: Match.yaml
