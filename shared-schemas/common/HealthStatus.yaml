description: Always `ok`. A probe that fails gets an `ErrorResponse` instead.
type: string
enum: [ok]
examples: [ok]
