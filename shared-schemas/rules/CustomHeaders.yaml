description: Headers to send to the origin, by name.
type: object
maxProperties: 100
propertyNames:
  $ref: HeaderName.yaml
additionalProperties:
  type: array
  maxItems: 100
  items:
    $ref: HeaderValue.yaml
