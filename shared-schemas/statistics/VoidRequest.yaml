description: A transaction that should count for less, or not at all. `null` in an optional field means absent.
x-request: true
x-hint: 'send an object such as {"id": "pay_1"}'
type: object
additionalProperties: false
required: [id]
properties:
  id:
    $ref: RecordedId.yaml
  eventId:
    description: Makes this one reversal. Without `amount` or `increment` it ends the hold, and what was captured stays.
    oneOf: [{ $ref: EventId.yaml }, { type: "null" }]
  amount:
    description: With `eventId`, lowers the hold by this much. The rest stays a hold.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  increment:
    description: With `eventId`, takes back the increment that has this id, if it has been allowed or ever is.
    oneOf: [{ $ref: RecordedId.yaml }, { type: "null" }]
