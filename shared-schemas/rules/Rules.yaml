description: All rules of a host, in the order of `sk`.
type: array
items:
  $ref: Rule.yaml
