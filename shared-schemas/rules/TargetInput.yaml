description: A table of rules. The role's account, the region and the table's name are unique together.
x-request: true
type: object
additionalProperties: false
required: [name, region, tableName]
properties:
  id:
    $ref: TargetId.yaml
    description: A PUT may echo the target's own.
  name:
    $ref: TargetName.yaml
  region:
    $ref: Region.yaml
  tableName:
    $ref: TableName.yaml
  roleArn:
    $ref: RoleArn.yaml
