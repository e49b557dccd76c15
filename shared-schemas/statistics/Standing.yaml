description: |
  What one key has used and has left under one control. It has figures only for the limits that the control sets.
  In a denial and in `GET /keys/{key}` it also has the control's `version` and `currency`, and the limits in force.
type: object
required: [name, mode, exceeded]
properties:
  name:
    $ref: ControlName.yaml
  key:
    $ref: Key.yaml
    description: Absent if the control has one counter for all, or its required key is missing.
  mode:
    $ref: Mode.yaml
  exceeded:
    description: The transaction goes above a limit. In `GET /keys/{key}`, the key is already above one.
    type: boolean
    examples: [false]
  reasons:
    description: Why it is exceeded. Absent if it is not.
    type: array
    maxItems: 8
    items:
      $ref: Reason.yaml
  warning:
    description: The usage has reached the control's `warnAt`. Absent if it has not, and in the list of denials.
    type: boolean
    examples: [true]
  sum:
    $ref: FigureText.yaml
    description: The sum in the window.
  remainingSum:
    $ref: FigureText.yaml
    description: What is left of `maxSum`. It is never negative.
  count:
    $ref: Count.yaml
    description: The transactions in the window.
  remainingCount:
    $ref: Count.yaml
    description: What is left of `maxCount`.
  distinct:
    $ref: Count.yaml
    description: The distinct keys in the window, exact up to 1,000.
  remainingDistinct:
    $ref: Count.yaml
    description: What is left of `maxDistinct`.
  resetsAt:
    $ref: Time.yaml
    description: When a calendar window starts again from zero.
  clearsAt:
    $ref: Time.yaml
    description: |
      When everything that a sliding window now counts for the key will have left it, in `GET /keys/{key}`. Absent if
      nothing is counted.
  version:
    $ref: Count.yaml
    description: The control's version.
  currency:
    $ref: Currency.yaml
    description: What the amounts are in.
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
  limitsFrom:
    $ref: LimitSources.yaml
  exempt:
    description: The key, or one in `with`, is in the control's `unless`. Absent otherwise, and outside `GET /keys/{key}`.
    type: boolean
    examples: [true]
  override:
    $ref: Override.yaml
    description: The key's own override, in `GET /keys/{key}`.
