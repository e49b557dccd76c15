generatorName: go
gitHost: example.com
gitUserId: realtime-statistic
gitRepoId: statistics
additionalProperties:
  packageName: statistics
  # Without it, the values of all enums share one namespace.
  enumClassPrefix: true
