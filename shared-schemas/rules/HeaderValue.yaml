description: One value of a header.
type: object
additionalProperties: false
required: [value]
properties:
  key:
    $ref: HeaderName.yaml
    description: The header's name, as it is sent.
  value:
    description: The value.
    x-hint: send a string without CR or LF
    type: string
    pattern: '^[^\r\n]*$'
    maxLength: 4096
    examples: [winter]
