description: Three letters, in any case. Two currencies are never added together.
x-hint: send a string of three letters, such as "EUR"
type: string
pattern: '^[A-Za-z]{3}$'
minLength: 3
maxLength: 3
examples: [EUR]
