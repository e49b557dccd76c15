description: |
  A payment begins with `transaction.allowed`, `.denied` or `.forced`, or with `.recorded` if it was sent without asking
  the controls. A capture and a void that have an `eventId` are `.cleared` and `.reversed`. A hold that had expired
  only by a wrong clock is `.reinstated`.
type: string
enum:
  - transaction.allowed
  - transaction.denied
  - transaction.recorded
  - transaction.forced
  - transaction.incremented
  - transaction.cleared
  - transaction.reversed
  - transaction.captured
  - transaction.voided
  - transaction.expired
  - transaction.reinstated
examples: [transaction.allowed]
