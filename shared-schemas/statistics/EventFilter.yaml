description: A type of event, or a group, which is all the types with that word before the dot.
x-hint: send a type of event, such as block.changed, or a group, such as block
type: string
enum:
  - transaction
  - control
  - override
  - block
  - settings
  - key
  - backup
  - limit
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
examples: [control]
