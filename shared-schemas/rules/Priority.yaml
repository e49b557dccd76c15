description: The rule's place among those of its kind. It becomes part of `sk`, and is not stored.
x-hint: send a whole number from 0 to 99999
type: integer
minimum: 0
maximum: 99999
examples: [100]
