description: A length of time, written `1500ms`, `10s`, `5m`, `24h` or `7d`. A bare number is seconds.
x-hint: send a whole number above zero and a unit, such as 1500ms, 10s, 5m, 24h or 7d
type: string
pattern: '^[1-9][0-9]{0,11}(ms|s|m|h|d)?$'
maxLength: 14
examples: [10s]
