description: A rule, as it is stored.
oneOf: [{ $ref: Redirect.yaml }, { $ref: Rewrite.yaml }]
