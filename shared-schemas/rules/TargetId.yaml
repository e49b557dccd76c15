description: The UUID that the server gave a target.
type: string
minLength: 1
maxLength: 128
examples: [0b9d6c1e-52f7-4a38-9c44-7e1a5d2f8b60]
