description: What an import did, or with `dryRun` would do.
type: object
required: [created, unchanged, rejected, findings]
properties:
  dryRun:
    description: Nothing was written, and the figures are what an import would do. Absent otherwise.
    type: boolean
    examples: [true]
  created:
    description: How many rules are new. It is 0 if a line is rejected and `skipRejected` is not set.
    type: integer
    format: int32
    minimum: 0
    examples: [2]
  unchanged:
    description: How many lines the host has a rule for already.
    type: integer
    format: int32
    minimum: 0
    examples: [0]
  rejected:
    description: The lines that cannot become rules.
    type: array
    items:
      $ref: RejectedLine.yaml
  findings:
    description: The findings, with the file's acceptable rules in place, even if they were not written.
    type: array
    items:
      $ref: Finding.yaml
  nextFindingsPage:
    description: Present if `findings` stops short. Once the rules are written, it is the `page` of the rest.
    type: string
    examples: [UkVESVJFQ1QjMDQwMDA]
  omitted:
    description: How many more lines are rejected, if the answer has no room for them all.
    type: integer
    format: int32
    minimum: 1
    examples: [1]
