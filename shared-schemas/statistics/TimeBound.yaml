description: An instant in RFC 3339, with an offset.
x-hint: send a time such as 2027-01-06T05:00:00Z, with its seconds and an offset. In a URL, write + as %2B
type: string
format: date-time
pattern: '^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$'
maxLength: 64
examples: ["2027-01-06T05:00:00Z"]
