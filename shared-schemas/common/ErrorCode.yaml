description: For programs to switch on. A code never changes its meaning.
type: string
enum:
  - INVALID_JSON
  - VALIDATION_ERROR
  - NOT_FOUND
  - METHOD_NOT_ALLOWED
  - REQUEST_TIMEOUT
  - PAYLOAD_TOO_LARGE
  - UNSUPPORTED_MEDIA_TYPE
  - TIMESTAMP_IN_FUTURE
  - TIMESTAMP_WRONG_UNIT
  - INTERNAL
examples: [VALIDATION_ERROR]
