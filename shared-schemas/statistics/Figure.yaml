description: An exact decimal with at most 9 places, written without an exponent.
type: number
format: double
minimum: -1.0e+38
maximum: 1.0e+38
examples: [12.3]
