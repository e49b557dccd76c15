description: Sends the browser elsewhere.
type: object
additionalProperties: false
required: [type, priority, matches, statusCode, redirectURL]
properties:
  pk:
    $ref: Host.yaml
    description: It may echo the addressed rule's.
  sk:
    $ref: RuleKey.yaml
    description: It may echo the addressed rule's.
  type:
    description: Marks a redirect.
    type: string
    const: erMatchRule
    examples: [erMatchRule]
  priority:
    $ref: Priority.yaml
  matches:
    $ref: Matches.yaml
  disabled:
    $ref: Disabled.yaml
  statusCode:
    $ref: RedirectStatus.yaml
  redirectURL:
    $ref: RedirectUrl.yaml
  useIncomingQueryString:
    $ref: KeepsQuery.yaml
