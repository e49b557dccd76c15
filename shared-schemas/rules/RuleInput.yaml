description: A rule to store. The server makes its keys.
x-hint: send an object whose type is erMatchRule, for a redirect, or frMatchRule, for a rewrite
oneOf: [{ $ref: RedirectInput.yaml }, { $ref: RewriteInput.yaml }]
