description: |
  A stored limit, such as "each card: at most 500 USD a day". It needs at least one of `maxSum`, `maxCount`,
  `maxDistinct`, `maxAmount`, `allowOnly`, `denyAny` and `required`. A transaction exceeds the control if it would go
  above a limit; reaching one exactly is allowed. A response writes amounts as strings. `null` in an optional field means absent.

  Its lists of keys also take ranges of whole numbers, such as `mcc:3000..3999`.
x-stored: true
x-hint: 'send an object such as {"name": "card-testing", "per": "ip", "window": "60s", "maxCount": 5}'
type: object
additionalProperties: false
properties:
  name:
    description: It may be left out only in a `PUT` to the control's own path.
    oneOf: [{ $ref: ControlName.yaml }, { type: "null" }]
  description:
    description: Free text.
    x-hint: send a string
    type: [string, "null"]
    maxLength: 1000
    examples: [What a card may spend in a day]
  per:
    description: |
      Each key of this kind, such as each `card`, has its own counter. The control skips a transaction without such
      a key, unless it is `required`. Absent means one counter for all transactions.
    oneOf: [{ $ref: Kind.yaml }, { type: "null" }]
  required:
    description: A payment without a key of the kind `per` exceeds the control, with the reason `missingKey`. Absent means false.
    x-hint: send true or false
    type: [boolean, "null"]
    examples: [true]
  window:
    $ref: ControlWindow.yaml
  currency:
    description: |
      The currency of `maxSum` and `maxAmount`. If absent, they apply to transactions without a currency. A control
      that has neither counts all currencies together.
    oneOf: [{ $ref: Currency.yaml }, { type: "null" }]
  otherCurrencies:
    $ref: OtherCurrencies.yaml
  maxSum:
    description: The highest sum in the window. Negative amounts do not count.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  maxCount:
    description: The most transactions in the window.
    oneOf: [{ $ref: Count.yaml }, { type: "null" }]
  maxDistinct:
    description: The most distinct keys of one kind in the window.
    oneOf: [{ $ref: MaxDistinct.yaml }, { type: "null" }]
  maxAmount:
    description: The highest amount of one transaction.
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  allowOnly:
    description: A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    x-hint: send an array of 1 to 256 keys or ranges, such as ["mcc:3000..3999", "mcc:7011"]
    type: [array, "null"]
    minItems: 1
    maxItems: 256
    items:
      $ref: Key.yaml
  denyAny:
    description: A payment may have none of these keys. An empty list denies none.
    x-hint: send an array of keys or ranges, such as ["mcc:7995"]
    type: [array, "null"]
    maxItems: 256
    items:
      $ref: Key.yaml
  when:
    description: Apply the control only to transactions with these keys. One key of each kind that is listed is enough.
    x-hint: send an array of keys, such as ["mcc:7995"]
    type: [array, "null"]
    maxItems: 256
    items:
      $ref: Key.yaml
  unless:
    description: The control neither checks nor counts a transaction that has any of these keys.
    x-hint: send an array of keys, such as ["tier:vip"]
    type: [array, "null"]
    maxItems: 256
    items:
      $ref: Key.yaml
  resetWhen:
    description: |
      A decision with any of these keys passes the control. If it is allowed, it empties the counter and is not counted.
    x-hint: send an array of keys, such as ["auth:pin"]
    type: [array, "null"]
    maxItems: 256
    items:
      $ref: Key.yaml
  warnAt:
    description: 'Usage from this share of a limit shows `"warning": true`. It is above 0 and at most 1, such as 0.8.'
    oneOf: [{ $ref: Amount.yaml }, { type: "null" }]
  inheritFrom:
    description: |
      An override may also be put on a key of these kinds, and then applies to each payment that has that key. For each
      limit the first that names it wins: the counted key's own override, those of these kinds in order, the control.
    x-hint: send an array of up to 8 kinds, such as ["team", "company"]
    type: [array, "null"]
    maxItems: 8
    items:
      $ref: Kind.yaml
  counts:
    description: Absent means `approved`.
    oneOf: [{ $ref: Counts.yaml }, { type: "null" }]
  mode:
    description: Absent means `enforce`.
    oneOf: [{ $ref: Mode.yaml }, { type: "null" }]
  version:
    description: 1 at first, and one more with each change. It is in every response, and ignored in a request.
    oneOf: [{ $ref: Count.yaml }, { type: "null" }]
  countingSince:
    description: |
      How far back its counters reach: to their last start from zero, or as far as the ledger did. It is in every
      response, and ignored in a request.
    oneOf: [{ $ref: Time.yaml }, { type: "null" }]
  state:
    description: Absent once this version is in force. It is ignored in a request.
    oneOf: [{ $ref: ControlState.yaml }, { type: "null" }]
  progress:
    description: While it is `counting`, about how many percent of its history have been read. It is ignored in a request.
    oneOf: [{ $ref: Count.yaml }, { type: "null" }]
