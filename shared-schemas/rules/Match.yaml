description: A condition on the request. If the type or the operator is `regex`, the value must be valid in JavaScript.
type: object
additionalProperties: false
required: [matchType, matchOperator, matchValue]
properties:
  matchType:
    description: What to look at.
    x-hint: send one of path, hostname, protocol, regex, header, cookie, country
    type: string
    enum: [path, hostname, protocol, regex, header, cookie, country]
    examples: [path]
  matchOperator:
    description: How to compare it. `notEquals` is only for `country`.
    x-hint: send one of equals, contains, regex, or for a country notEquals
    type: string
    enum: [equals, contains, regex, notEquals]
    examples: [equals]
  matchValue:
    description: |
      What to compare it with. Outside a regex, `*` stands for any text, and spaces part alternatives, as in `DE AT` for a
      country. A regex is JavaScript's, without flags, and matches anywhere unless you anchor it. One name for two groups
      needs Node 23 at the edge, and never matches in a trace or in findings.
    x-hint: send a string of 1 to 4096 characters
    type: string
    minLength: 1
    maxLength: 4096
    examples: [/winter]
  negate:
    description: Match where the comparison fails.
    type: boolean
    examples: [false]
  caseSensitive:
    description: Tell upper from lower case.
    type: boolean
    examples: [false]
  headerName:
    $ref: HeaderName.yaml
    description: Which header to look at. Required if `matchType` is `header`, and refused otherwise.
  cookieName:
    description: Which cookie to look at, if `matchType` is `cookie`. Only some versions of the edge read it.
    x-hint: send a cookie's name, without spaces, = or ;
    type: string
    pattern: '^[^\s\x00-\x1f\x7f=;]+$'
    maxLength: 256
    examples: [locale]
if:
  required: [matchType]
  properties:
    matchType: { description: The case that needs `headerName`., const: header }
then:
  required: [headerName]
  properties:
    headerName: { description: It is required. }
else:
  properties:
    headerName: { description: It must be absent., x-hint: "leave it out, unless matchType is header", not: {} }
allOf:
  - if:
      required: [matchType]
      properties:
        matchType: { description: The case that may have `cookieName`., const: cookie }
    else:
      properties:
        cookieName: { description: It must be absent., x-hint: "leave it out, unless matchType is cookie", not: {} }
  - if:
      required: [matchType]
      properties:
        matchType: { description: The case that may have `notEquals`., const: country }
    then:
      properties:
        matchOperator:
          description: One of these countries, or none of them.
          x-hint: send equals or notEquals for a country
          enum: [equals, notEquals]
        matchValue:
          description: ISO 3166-1 codes.
          x-hint: send upper-case codes with one space between, such as DE AT
          pattern: "^[A-Z]{2}( [A-Z]{2})*$"
        negate:
          description: An edge that knows no countries would match every request with it.
          x-hint: use notEquals to leave countries out
          const: false
    else:
      properties:
        matchOperator:
          description: Other types have `negate` instead.
          x-hint: send equals with negate, unless matchType is country
          not: { const: notEquals }
