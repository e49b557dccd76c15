description: |
  `held` counts until `holdEndsAt`, unless it is captured or voided first. `counted` counts for good. `voided`, `expired`
  and `denied` do not count, except in controls that count `attempts`.
type: string
enum: [held, counted, voided, expired, denied]
examples: [counted]
