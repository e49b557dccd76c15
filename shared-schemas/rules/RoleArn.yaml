description: A role to assume for every call to the table. Absent means the service's own.
x-hint: send an ARN such as arn:aws:iam::123456789012:role/name, or leave it out
type: [string, "null"]
pattern: '^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$'
maxLength: 2048
examples: ["arn:aws:iam::123456789012:role/rules-editor"]
