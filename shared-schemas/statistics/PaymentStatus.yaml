description: |
  `held` counts until `holdEndsAt`, unless it is captured or voided first. `counted` counts for good. `voided`, `expired`
  and `denied` do not count, except in controls that count `attempts`. `awaited` has had only clearings or reversals so far.
x-hint: send held, counted, voided, expired, denied or awaited
type: string
enum: [held, counted, voided, expired, denied, awaited]
examples: [counted]
