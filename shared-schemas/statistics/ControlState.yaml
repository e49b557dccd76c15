description: This version is still being counted from history. The one before it, if any, is in force meanwhile.
type: string
enum: [counting]
examples: [counting]
