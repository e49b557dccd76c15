description: Fetches from another path or origin.
type: object
additionalProperties: false
required: [type, matches, forwardSettings]
properties:
  pk:
    $ref: Host.yaml
    description: Optional, so that a rule from `GET` can be sent back. It must be the host in the path.
  sk:
    $ref: RuleKey.yaml
    description: Optional, so that a rule from `GET` can be sent back. It must agree with the path, or in a `POST` with any `priority`.
  type:
    description: Marks a rewrite.
    type: string
    const: frMatchRule
    examples: [frMatchRule]
  priority:
    $ref: Priority.yaml
  matches:
    $ref: Matches.yaml
  disabled:
    $ref: Disabled.yaml
  forwardSettings:
    $ref: ForwardSettings.yaml
