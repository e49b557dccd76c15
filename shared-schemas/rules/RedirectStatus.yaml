description: 301 is permanent, 302 temporary.
x-hint: send the number 301 or 302
type: integer
enum: [301, 302]
examples: [301]
