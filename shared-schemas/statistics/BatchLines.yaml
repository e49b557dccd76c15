description: A `Batch` with one `Transaction` on each line. CRLF and blank lines are fine.
type: string
maxLength: 8388608
examples: ["{\"amount\": 12.3}\n{\"amount\": -2}\n"]
