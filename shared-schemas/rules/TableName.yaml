description: The DynamoDB table, whose keys are the strings `pk` and `sk`. Case matters.
x-hint: send the table's name, 3 to 255 of letters, digits and _.-
type: string
pattern: '^[A-Za-z0-9_.-]+$'
minLength: 3
maxLength: 255
examples: [shop-rules]
