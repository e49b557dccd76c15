description: Overrides of one control.
x-hint: send an array of 1 to 10,000 overrides, each with its key
type: array
minItems: 1
maxItems: 10000
items:
  $ref: KeyOverrideRequest.yaml
