description: What a caller may do. Each role includes those before it, and where no token is needed it is `admin`.
type: string
enum: [read, write, operator, admin]
examples: [operator]
