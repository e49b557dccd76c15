description: Transactions to record together, all or nothing.
x-hint: send an array of transactions, or label one transaction per line as application/x-ndjson
type: array
maxItems: 10000
items:
  $ref: Transaction.yaml
