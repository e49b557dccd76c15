description: The latest reset of a key's counters. Earlier ones are not kept.
type: object
required: [key, cursor]
properties:
  key:
    $ref: Key.yaml
  cursor:
    $ref: Cursor.yaml
    description: Its place among the events.
