description: A place in the list of payments or of denials. It is opaque.
x-hint: send the `next` of the previous page
type: string
pattern: '^[0-9]{1,19}$'
maxLength: 64
examples: ["1000"]
