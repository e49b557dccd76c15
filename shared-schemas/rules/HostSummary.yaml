description: A host that has rules, or a `HOST` marker.
type: object
required: [host, redirects, rewrites]
properties:
  host:
    $ref: Host.yaml
  redirects:
    description: How many redirects it has.
    type: integer
    format: int32
    minimum: 0
    maximum: 100000
    examples: [2]
  rewrites:
    description: How many rewrites it has.
    type: integer
    format: int32
    minimum: 0
    maximum: 100000
    examples: [2]
