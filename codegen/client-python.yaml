generatorName: python
additionalProperties:
  packageName: realtime_statistic
  projectName: realtime-statistic
  packageVersion: 0.0.1
