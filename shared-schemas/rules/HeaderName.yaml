description: The name of an HTTP header.
x-hint: send a header's name, without spaces or a colon
type: string
pattern: '^[A-Za-z0-9!#$%&''*+.^_`|~-]+$'
maxLength: 256
examples: [X-Shop]
