description: |
  The rule's place among the host's rules of its type. The lowest number that matches a request wins. Responses show it
  only as the number in `sk`, which stands in for it if it is absent.
x-hint: send a whole number from 0 to 99999
type: integer
minimum: 0
maximum: 99999
examples: [100]
