description: A host name, in any case. It is stored in lower case.
x-hint: send a host name such as shop.example.org, in ASCII, without a scheme, port or final dot
type: string
pattern: '^(\*\.)?[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*$'
maxLength: 253
examples: [shop.example.org]
