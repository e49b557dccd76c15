description: Put before the request's path.
x-hint: 'send "", or a path that starts and does not end with /'
type: string
pattern: '^(/[^\s\x00-\x1f\x7f]*[^\s\x00-\x1f\x7f/])?$'
maxLength: 255
examples: [/v2]
