description: A key, and the limits that it has in place of its control's.
type: object
required: [key]
properties:
  key:
    $ref: Key.yaml
  maxSum:
    $ref: FigureText.yaml
    description: The highest sum in the window.
  maxCount:
    $ref: Count.yaml
    description: The most transactions in the window.
  maxDistinct:
    $ref: DistinctCeiling.yaml
  maxAmount:
    $ref: FigureText.yaml
    description: The highest amount of one transaction.
  allowOnly:
    description: A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    type: array
    minItems: 1
    maxItems: 256
    items:
      $ref: Key.yaml
  denyAny:
    description: A payment may have none of these keys. An empty list denies none.
    type: array
    maxItems: 256
    items:
      $ref: Key.yaml
  startDay:
    $ref: StartDay.yaml
  timeZone:
    description: The time zone in place of the calendar's.
    type: string
    maxLength: 64
    examples: [America/New_York]
  until:
    $ref: Time.yaml
    description: When it ends, and `standing` returns if there is one. Absent means never.
  standing:
    $ref: StandingOverride.yaml
