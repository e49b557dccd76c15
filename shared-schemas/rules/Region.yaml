description: The table's AWS region.
x-hint: send a region's code, such as eu-west-1
type: string
pattern: '^[a-z]{2,4}(-[a-z]+)+-[0-9]{1,2}$'
maxLength: 40
examples: [eu-west-1]
