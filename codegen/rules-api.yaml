# Options for openapi-generator. `cargo xtask generate` supplies the paths.
generatorName: rust-axum
generateAliasAsModel: true
additionalProperties:
  packageName: redirect-rules-api
  libraryName: rules_api
  wireCrate: rules-wire
  wireModule: rules_wire
  hideGenerationTimestamp: true
# A rule is stored and returned as it is, also with attributes that this service does not know. So it stays a
# document, and its parts get no types.
schemaMappings:
  Rule: Rule
  RuleInput: RuleInput
globalProperties:
  apis: ""
  supportingFiles: ""
  models: ErrorCode,Health,HealthStatus,HostSummaries,HostSummary,Logout,LogoutInput,Rules,Session,SessionInput,Target,TargetInput,Targets,Toggle
