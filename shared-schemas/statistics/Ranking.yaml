description: What makes a key large.
x-hint: send sum or count
type: string
enum: [sum, count]
examples: [sum]
