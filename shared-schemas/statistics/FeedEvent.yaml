description: One thing that happened, and who did it.
type: object
required: [cursor, time, type, actor]
properties:
  cursor:
    $ref: EventCursor.yaml
    description: Send it as `after` to go on from this event.
  time:
    $ref: Time.yaml
    description: When it happened.
  type:
    $ref: EventType.yaml
  actor:
    description: |
      A JWT's `sub`, a token's name, `anonymous`, or `system` for what the service did by itself: expiries and settings.
    type: string
    maxLength: 255
    examples: [support-desk]
  key:
    $ref: Key.yaml
    description: That of an override, a block, a reset or an approached limit. Absent once the key has been erased.
  control:
    $ref: ControlName.yaml
    description: For `control.*`, `override.*` and `limit.approached`.
  transaction:
    $ref: Payment.yaml
    description: For `transaction.*`, the payment as it stood at that moment.
  usage:
    $ref: Standing.yaml
    description: For `limit.approached`, what the key has used and has left.
  before:
    $ref: EventSubject.yaml
    description: What was changed or deleted. Absent for something new.
  after:
    $ref: EventSubject.yaml
    description: What it became. Absent for a deletion.
