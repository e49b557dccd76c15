description: Each is within 1% of the amount at rank ⌊q × (count − 1)⌋. All are zero when the window is empty.
type: object
required: [count, p50, p90, p95, p99]
properties:
  count:
    $ref: Count.yaml
  p50:
    $ref: Figure.yaml
    description: The median.
  p90:
    $ref: Figure.yaml
    description: The 90th percentile.
  p95:
    $ref: Figure.yaml
    description: The 95th percentile.
  p99:
    $ref: Figure.yaml
    description: The 99th percentile.
