description: |
  Your id for a transaction. A retry must have the same id and content, though its keys may be in another order. By
  default the server remembers an id for 10 minutes (`--id-retention`). If the ledger keeps the transaction, as it does
  every decision, that is 400 days in a directory and 35 on other storages (`--correction-period`).
x-hint: send a string of 1 to 128 characters
type: string
minLength: 1
maxLength: 128
examples: [pay_1]
