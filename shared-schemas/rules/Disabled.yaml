description: The edge skips the rule, which keeps its place.
type: boolean
examples: [false]
