extends:
  - recommended-strict
  - diff-recommended
rules:
  operation-description: error
  parameter-description: error
  no-invalid-schema-examples: error
  # By default it closes every schema, an `if` too, and so misjudges valid examples.
  no-invalid-media-type-examples: { severity: error, allowAdditionalProperties: true }
  no-invalid-parameter-examples: error
  scalar-property-missing-example: error
  rule/schema-description:
    subject: { type: Schema }
    where:
      - subject: { type: SchemaProperties }
        assertions: { defined: true }
    assertions: { required: [description] }
    message: Every field needs a description.
