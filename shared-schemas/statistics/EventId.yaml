description: Your id for a clearing or a reversal, unique within its payment. A repeat must have the same content.
x-hint: send a string of 1 to 128 characters
type: string
minLength: 1
maxLength: 128
examples: [clearing_1]
