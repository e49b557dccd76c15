description: |
  For each limit that comes from an override, the key that has that override. The others come from the control. It is only
  in `GET /keys/{key}`.
type: object
properties:
  maxSum:
    $ref: Key.yaml
  maxCount:
    $ref: Key.yaml
  maxDistinct:
    $ref: Key.yaml
  maxAmount:
    $ref: Key.yaml
  allowOnly:
    $ref: Key.yaml
  denyAny:
    $ref: Key.yaml
  startDay:
    $ref: Key.yaml
  timeZone:
    $ref: Key.yaml
