description: What happened. A later release may add types, so pass over one that you do not know.
type: string
x-may-grow: true
enum:
  - transaction.allowed
  - transaction.denied
  - transaction.recorded
  - transaction.incremented
  - transaction.captured
  - transaction.voided
  - transaction.expired
  - transaction.reinstated
  - control.changed
  - control.deleted
  - override.changed
  - override.deleted
  - block.changed
  - block.deleted
  - settings.changed
  - key.reset
  - key.erased
  - transactions.deleted
  - backup.taken
  - limit.approached
examples: [override.changed]
