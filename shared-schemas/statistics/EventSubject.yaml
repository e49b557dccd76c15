description: A control, an override or a block as `GET` shows it, or the settings by the names of their flags.
type: object
additionalProperties: true
examples: [{ maxSum: "2000" }]
