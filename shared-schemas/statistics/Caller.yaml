description: Who the service takes you for.
type: object
required: [actor, role]
properties:
  actor:
    description: The name that your changes have in the events.
    type: string
    maxLength: 255
    examples: [support-desk]
  role:
    $ref: Role.yaml
