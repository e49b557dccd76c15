description: |
  The limit that is exceeded, `currency` for a currency that the control denies, or `missingKey` for a key that it requires.
type: string
enum: [maxSum, maxCount, maxDistinct, maxAmount, currency, allowOnly, denyAny, missingKey]
examples: [maxSum]
