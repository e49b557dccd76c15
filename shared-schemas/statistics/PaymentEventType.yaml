description: |
  A payment begins with `transaction.allowed` or `transaction.denied`, or with `transaction.recorded` if it was sent
  without asking the controls.
type: string
enum:
  - transaction.allowed
  - transaction.denied
  - transaction.recorded
  - transaction.captured
  - transaction.voided
  - transaction.expired
examples: [transaction.allowed]
