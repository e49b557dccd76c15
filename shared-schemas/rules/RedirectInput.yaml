description: Sends the browser elsewhere.
type: object
additionalProperties: false
required: [type, matches, statusCode, redirectURL]
properties:
  pk:
    $ref: Host.yaml
    description: Optional, so that a rule from `GET` can be sent back. It must be the host in the path.
  sk:
    $ref: RuleKey.yaml
    description: Optional, so that a rule from `GET` can be sent back. It must agree with the path, or in a `POST` with any `priority`.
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
