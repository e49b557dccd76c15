description: What a key has used, and what it has left.
type: object
required: [controls]
properties:
  block:
    $ref: Block.yaml
  controls:
    description: What is used and left under each control that can apply to the key, ordered by name.
    type: array
    maxItems: 1000
    items:
      $ref: Standing.yaml
