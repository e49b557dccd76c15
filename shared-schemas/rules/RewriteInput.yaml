description: Fetches from another path or origin.
type: object
additionalProperties: false
required: [type, priority, matches, forwardSettings]
properties:
  pk:
    $ref: Host.yaml
    description: It may echo the addressed rule's.
  sk:
    $ref: RuleKey.yaml
    description: It may echo the addressed rule's.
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
