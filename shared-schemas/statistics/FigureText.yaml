description: An exact decimal with at most 9 places, in a string.
type: string
pattern: '^-?[0-9]{1,38}(\.[0-9]{1,9})?$'
maxLength: 49
examples: ["12.3"]
