description: The transaction counts once in the total, and once under each distinct key.
x-hint: send an array of strings, such as ["card:81"]
type: [array, "null"]
maxItems: 16
items:
  $ref: Key.yaml
examples: [["card:81", "merchant:acme"]]
