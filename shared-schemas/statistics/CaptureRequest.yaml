description: A transaction, and the amount that it should count with. `null` in an optional field means absent.
x-request: true
x-hint: 'send an object such as {"id": "pay_1", "amount": "9.80"}'
type: object
additionalProperties: false
required: [id]
properties:
  id:
    $ref: RecordedId.yaml
  amount:
    description: |
      With `eventId`, the amount of this clearing alone, which is required. Otherwise the total so far, of the
      transaction's own sign or zero, and if it is absent the amount stays as it is.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  eventId:
    description: Makes this one clearing. Clearings add up, in any order and however often they are repeated.
    oneOf: [{ $ref: EventId.yaml }, { type: "null" }]
  final:
    description: With `eventId`, false keeps the rest held until the hold expires. Absent means true.
    x-hint: send true or false
    type: [boolean, "null"]
    examples: [false]
