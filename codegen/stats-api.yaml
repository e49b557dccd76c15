# Options for openapi-generator. `cargo xtask generate` supplies the paths.
generatorName: rust-axum
generateAliasAsModel: true
additionalProperties:
  packageName: realtime-statistic-api
  libraryName: stats_api
  wireCrate: stats-wire
  wireModule: stats_wire
  hasDecoders: true
  hideGenerationTimestamp: true
# These schemas need their exact JSON text or a compact form, so their types are written by hand in the wire crate.
schemaMappings:
  Amount: Amount
  Calendar: Calendar
  CalendarWindow: CalendarWindow
  ControlName: ControlName
  ControlWindow: ControlWindow
  Count: Count
  Currency: Currency
  Cursor: Cursor
  DeniedBy: DeniedBy
  DistinctCount: DistinctCount
  Duration: Duration
  EventSubject: EventSubject
  Figure: Figure
  FigureText: FigureText
  Id: Id
  IdempotencyKey: IdempotencyKey
  Instant: Instant
  Key: Key
  Keys: Keys
  Kind: Kind
  LimitWindow: LimitWindow
  OtherCurrencies: OtherCurrencies
  StartDay: StartDay
  Time: Time
  TimeBound: Time
  Timestamp: Timestamp
  Until: Until
