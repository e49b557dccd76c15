description: Where to fetch from. It has exactly one of the two.
x-hint: send exactly one of s3 and custom
type: object
additionalProperties: false
properties:
  s3:
    $ref: S3Origin.yaml
  custom:
    $ref: CustomOrigin.yaml
minProperties: 1
maxProperties: 1
