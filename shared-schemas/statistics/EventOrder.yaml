description: Which events come first.
x-hint: send oldest or newest
type: string
enum: [oldest, newest]
examples: [oldest]
