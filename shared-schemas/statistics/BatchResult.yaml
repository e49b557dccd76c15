description: What became of a batch's transactions. The three add up to its length.
type: object
required: [accepted, duplicates, expired]
properties:
  accepted:
    $ref: Count.yaml
    description: Recorded.
  duplicates:
    $ref: Count.yaml
    description: Retries of a known `id`, not counted again.
  expired:
    $ref: Count.yaml
    description: Older than the retention, and not recorded.
