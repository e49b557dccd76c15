openapi: 3.1.0
info:
  title: realtime-statistic
  version: 0.2.0
  summary: Live statistics and spending limits for payments.
  description: |
    Send payments, and read their sum, average, maximum, minimum and count over the last 60 seconds. Or store spending
    limits, and ask whether each payment may go through. The examples below work in the order of this page, on a new server or
    with `--demo`. Statistics cover only the last minute, so record a transaction just before you read them.

    - A **key** is a label on a transaction to count by, such as `card:81`. Its **kind** is the part before the colon.
    - A **window** is the last stretch of time, such as `60s`: the transactions with `now − window < timestamp ≤ now`,
      in whatever order they arrived. The **retention** is how long the server keeps them, so no window can be longer.
    - A **control** is a stored limit, such as "each card: at most 500 USD a day". It keeps its own counters, so its
      window can be longer than the retention.
    - A **decision** checks a payment against all controls, and allows or denies it.

    Amounts are exact decimals, and two currencies are never added together.

    An unknown field or query parameter, or one given twice, gets 400. Every failure has the body
    `{"error": {"code", "message"}}`, with `details` if a field is at fault. Each response below names its codes.
    A refused request changes nothing, except that after `STORAGE_UNAVAILABLE` a write may or may not have happened.
    A write gets 400 for a precondition header that its operation does not list, such as `If-Unmodified-Since`.
    An `X-Request-Id` header is sent back, and logged with any failure.

    Any body may be sent with `Content-Encoding: gzip`. Size limits apply to the unpacked bytes.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
    description: The server that serves this document.
security: [{ bearer: [admin] }, {}]
x-binding-headers: [If-Match, If-None-Match, If-Unmodified-Since, Idempotency-Key]
tags:
  - name: Transactions
    description: Record, find and forget transactions.
  - name: Statistics
    description: Read the figures of recent transactions.
  - name: Controls
    description: Store limits, override them for a key, and block keys.
  - name: Decisions
    description: Check a transaction against the controls, and find out why one was denied.
  - name: Corrections
    description: Void or capture a transaction, and reset or erase a key.
  - name: Events
    description: Follow everything that happens, and find out who changed what.
  - name: Operations
    description: Probes, metrics, backups, and your own role.

paths:
  /transactions:
    post:
      operationId: recordTransaction
      x-caller: true
      x-remote: { query: [] }
      tags: [Transactions]
      security: [{ bearer: [write] }, {}]
      summary: Record a transaction
      description: Counts one transaction at its `timestamp`, or now if it has none.
      x-one-pass: true
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The transaction, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/Transaction.yaml
            examples:
              now:
                summary: Happening now
                value: { amount: 12.3 }
              exact:
                summary: An amount as a string, which no float can round
                value: { amount: "90071992547409.93" }
              keyed:
                summary: With a currency, keys and an id
                value: { amount: "12.30", currency: EUR, keys: ["card:81", "merchant:acme"], id: pay_1 }
              expired:
                summary: Long ago, so answered with 204
                value: { amount: 12.3, timestamp: 1478192204000 }
      responses:
        "200":
          x-variant: Duplicate
          description: A retry of a known `id`, not counted again.
        "201":
          x-variant: Recorded
          description: Recorded.
        "204":
          x-variant: Expired
          description: Older than the retention, and not recorded.
        "400": { $ref: "#/components/responses/BadTransaction" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "409": { $ref: "#/components/responses/IdConflict" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "422": { $ref: "#/components/responses/BadTimestamp" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listTransactions
      x-large-answer: true
      tags: [Transactions]
      security: [{ bearer: [read] }, {}]
      summary: Find payments, and what became of them
      description: |
        The payments in the ledger that match all the filters, newest first, denied ones included. Every answered write
        is in the next read, and paging skips and repeats nothing while writes go on.

        The ledger keeps every decision. While there is any control, it also keeps every other transaction that has
        keys or that a control counts. It keeps them for `--correction-period`, and denied ones only while they are among
        the latest denials (`--denials-kept`).

        With `after`, it lists them oldest first, with what it takes to replay the ledger: each event's `cursor`,
        the resets of keys, and an entry for each increment and for each denial that was overruled later.
      parameters:
        - name: id
          x-model: Id
          in: query
          required: false
          description: Only the payment with this id.
          schema:
            $ref: shared-schemas/statistics/RecordedId.yaml
        - name: key
          x-model: Key
          in: query
          required: false
          description: Only those with this key.
          schema:
            $ref: shared-schemas/statistics/Key.yaml
        - name: control
          x-model: DeniedBy
          in: query
          required: false
          description: |
            Only those that this control counted or that exceeded it, or with `@block` those that a block denied.
            Together with `key`, it lists what makes up that key's present usage of the control.
          schema:
            $ref: shared-schemas/statistics/DeniedBy.yaml
        - name: status
          in: query
          required: false
          description: Only those that have this status now. One that is `awaited` is found only by its `id`.
          schema:
            $ref: shared-schemas/statistics/PaymentStatus.yaml
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - name: before
          x-model: Cursor
          in: query
          required: false
          description: The `next` of the previous page. Absent means the newest. With `after`, the `end` of the first page.
          schema:
            $ref: shared-schemas/statistics/Cursor.yaml
        - name: after
          x-model: Cursor
          in: query
          required: false
          description: List oldest first. Send 0, and then the `next` of the previous page. A page covers a short stretch, so filters leave many empty.
          schema:
            $ref: shared-schemas/statistics/Cursor.yaml
        - $ref: "#/components/parameters/pageLimit"
      responses:
        "200":
          x-variant: Ok
          description: One page.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/PaymentPage.yaml
              examples:
                held:
                  summary: An open hold
                  value:
                    transactions:
                      - id: auth_1
                        time: "2026-07-17T10:00:00.123Z"
                        status: held
                        amount: "120"
                        counted: "120"
                        currency: USD
                        keys: ["card:81"]
                        holdEndsAt: "2026-07-24T10:00:00.123Z"
                        history:
                          - { type: transaction.allowed, time: "2026-07-17T10:00:00.123Z", amount: "120" }
                none:
                  summary: Nothing matches
                  value: { transactions: [] }
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "404": { $ref: "#/components/responses/UnknownControlFilter" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteTransactions
      x-caller: true
      tags: [Transactions]
      security: [{ bearer: [admin] }, {}]
      summary: Forget everything
      description: |
        Forgets all statistics, payments, ids, counters and denials. Controls, overrides and blocks stay. That gives every
        key its limits again, so while a control exists it gets 409 unless you send `reset=true`.

        It cannot delete only a part. Any other query parameter, and any body but an empty one, `{}` or `null`, gets 400
        and deletes nothing.
      parameters:
        - name: reset
          in: query
          required: false
          description: Go ahead although the counters of controls start from zero, as you must on a demo. Absent means false.
          schema:
            x-hint: send true or false
            type: boolean
            examples: [true]
        - $ref: "#/components/parameters/changeKey"
      # No requestBody, because that would add an argument to the generated clients' methods.
      x-ignored-body:
        maxBytes: 65536
        refusesEmptyList: true
        refusal: "cannot narrow the deletion, so nothing was deleted: this operation only deletes everything"
      responses:
        "204":
          x-variant: Forgotten
          description: Everything is forgotten.
        "400": { $ref: "#/components/responses/PartialDeletion" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "409": { $ref: "#/components/responses/DeletionWouldReset" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /transactions/batch:
    post:
      operationId: recordBatch
      x-caller: true
      x-remote: { query: [] }
      tags: [Transactions]
      security: [{ bearer: [write] }, {}]
      x-codegen-request-body-name: transactions
      x-charged: true
      summary: Record many transactions
      description: |
        If one is refused, none is recorded, and `details` points at it, as in `/17/amount`.

        Decisions wait for a batch. So once the service has had a control or a block, a batch may make at most 20,000
        updates: one for each key and id, and one for each control that a key is checked against. A larger one gets 413.
      x-one-pass: true
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        x-max-bytes: 8388608
        description: Up to 10,000 transactions, in at most 8 MiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/Batch.yaml
            examples:
              saleAndRefund:
                summary: A sale and a refund
                value:
                  - { amount: "12.30", currency: EUR, keys: ["card:81", "merchant:acme"], id: pay_1 }
                  - { amount: "-2.00", currency: EUR, keys: ["card:81", "merchant:acme"], id: refund_1 }
          application/x-ndjson: &lines
            schema:
              $ref: shared-schemas/statistics/BatchLines.yaml
            examples:
              saleAndRefund:
                summary: A sale and a refund
                value: |
                  {"amount": 12.3, "keys": ["card:81"]}
                  {"amount": -2, "keys": ["card:81"]}
          application/ndjson: *lines
          application/jsonl: *lines
          application/x-jsonl: *lines
          application/jsonlines: *lines
          application/x-jsonlines: *lines
          application/json-lines: *lines
      responses:
        "200":
          x-variant: Ok
          description: The batch is recorded.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/BatchResult.yaml
              example: { accepted: 2, duplicates: 0, expired: 0 }
        "400": { $ref: "#/components/responses/BadBatch" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "409": { $ref: "#/components/responses/IdConflictInBatch" }
        "413": { $ref: "#/components/responses/Over8MiB" }
        "415": { $ref: "#/components/responses/NotJsonOrLines" }
        "422": { $ref: "#/components/responses/BadTimestampInBatch" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /transactions/check:
    post:
      operationId: checkTransaction
      x-caller: true
      tags: [Transactions]
      security: [{ bearer: [write] }, {}]
      summary: Record a transaction if it keeps within limits
      description: |
        Send a transaction together with its limits. It is recorded only if it keeps within all of them. Checking and
        recording are one atomic step, so concurrent requests cannot pass a limit together. For limits that are stored on
        the server, use `POST /decisions`.

        **Limits apply within the transaction's currency.** To count across currencies, check without one.

        A denied transaction is not recorded and its `id` may be tried again, unless `recordDenied` is set.
      x-one-pass: true
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The transaction and its limits, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/Check.yaml
            examples:
              allowed:
                summary: 100 a minute per card, and three payments in ten seconds per address
                value:
                  transaction: { amount: 10, keys: ["card:82", "ip:a1"] }
                  limits:
                    - { key: "card:82", window: 60s, maxSum: 100 }
                    - { key: "ip:a1", window: 10s, maxCount: 3 }
              denied:
                summary: Denied, because 150 is over the card's 100 a minute
                value:
                  transaction: { amount: 150, keys: ["card:82"] }
                  limits: [{ key: "card:82", window: 60s, maxSum: 100 }]
      responses:
        "200":
          x-variant: Ok
          description: The decision, whether allowed or denied.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/CheckResult.yaml
              examples:
                allowed:
                  summary: Allowed
                  value:
                    allowed: true
                    limits:
                      - { exceeded: false, statistics: { sum: 10, avg: 10, max: 10, min: 10, count: 1 } }
                      - { exceeded: false, statistics: { sum: 10, avg: 10, max: 10, min: 10, count: 1 } }
                denied:
                  summary: Denied
                  value:
                    allowed: false
                    limits: [{ exceeded: true, statistics: { sum: 10, avg: 10, max: 10, min: 10, count: 1 } }]
        "400": { $ref: "#/components/responses/BadCheck" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "409": { $ref: "#/components/responses/IdConflictInCheck" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "422": { $ref: "#/components/responses/LimitWindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /transactions/capture:
    post:
      operationId: captureTransaction
      x-caller: true
      tags: [Corrections]
      security: [{ bearer: [write] }, {}]
      summary: Change a transaction's amount
      description: |
        Sets the amount that was finally charged. The transaction counts with it, **at its original time**. Send the
        total, not the difference: the last capture wins. No limit is checked. An amount whose sign differs from the
        transaction's gets 400.

        A decision with `holdFor` is a *hold*: it is voided unless it is captured in time. A hold that has expired can
        still be captured, and then counts again.

        With an `eventId` it is one *clearing* instead. Clearings add up, may be repeated, and may come before their payment.
        One counts even if the payment was denied or reversed, since the money has moved.
      parameters:
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The transaction's id and its amount, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/CaptureRequest.yaml
            examples:
              partial:
                summary: The example decision's hold is charged with less than was authorised
                value: { id: auth_1, amount: "98.50" }
              shipment:
                summary: One of several shipments has been charged
                value: { id: order_1, eventId: shipment_1, amount: "40.00", final: false }
      responses:
        "202":
          x-variant: Awaited
          description: The event's payment has not come yet. The event waits for it, for seven days.
        "204":
          x-variant: Captured
          description: It counts with this amount.
        "400": { $ref: "#/components/responses/BadCorrection" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "404": { $ref: "#/components/responses/UnknownTransaction" }
        "409": { $ref: "#/components/responses/NotCapturable" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /transactions/void:
    post:
      operationId: voidTransaction
      x-caller: true
      tags: [Corrections]
      security: [{ bearer: [write] }, {}]
      summary: Void a transaction
      description: |
        Cancels a transaction: it no longer counts, as if it had never been recorded. Its `id` stays known, so a late
        retry does not bring it back. Controls that count `attempts` still count it.

        With an `eventId` it is one *reversal* instead, which lowers or ends the hold and leaves what was captured. It may be
        repeated, and may come before its payment.

        By default you can void or capture a transaction for 10 minutes after it arrived (`--id-retention`). If the
        ledger keeps it, as it does every decision, you have `--correction-period`: 400 days in a directory, and 35 on
        other storages.
      parameters:
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The transaction's id, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/VoidRequest.yaml
            examples:
              reversal:
                summary: A payment that was reversed
                value: { id: pay_1 }
              smallerHold:
                summary: A part of a hold is given back
                value: { id: order_1, eventId: reversal_1, amount: "15.00" }
      responses:
        "202":
          x-variant: Awaited
          description: The event's payment has not come yet. The event waits for it, for seven days.
        "204":
          x-variant: Voided
          description: It is voided, or already was.
        "400": { $ref: "#/components/responses/BadCorrection" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "404": { $ref: "#/components/responses/UnknownTransaction" }
        "409": { $ref: "#/components/responses/NotVoidable" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /keys/{key}/counters:
    delete:
      operationId: resetKey
      x-caller: true
      tags: [Corrections]
      security: [{ bearer: [operator] }, {}]
      summary: Reset a key
      description: |
        The key starts from zero, in every currency and control. Totals and other keys keep their amounts. A key cannot
        be reset in part, so a query parameter, or a body that holds anything, gets 400.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/changeKey"
      x-ignored-body:
        maxBytes: 65536
        refusal: "cannot narrow a reset, so nothing was reset: it always covers the whole key, in every currency"
      responses:
        "204":
          x-variant: Reset
          description: The key is at zero, whether or not it was known.
        "400": { $ref: "#/components/responses/PartialReset" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /keys/{key}:
    get:
      operationId: getKey
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: Read what a key has used and has left
      description: |
        Whether the key is blocked, and what it has used and has left under each control that can apply to it. An
        unknown key has used nothing.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - name: with
          x-model: Keys
          in: query
          required: false
          description: |
            Show what applies to a payment that also has these keys, such as the card's `company:7`. Repeat it for each.
            A control whose `when` they rule out is left out.
          schema:
            x-hint: send it once for each of up to 15 keys
            type: array
            maxItems: 15
            items:
              $ref: shared-schemas/statistics/Key.yaml
      responses:
        "200":
          x-variant: Ok
          description: The key's block, if it has one, and its usage.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/KeyStatus.yaml
              example:
                controls:
                  - name: daily-spend
                    key: "card:81"
                    mode: enforce
                    exceeded: false
                    sum: "120"
                    remainingSum: "480"
                    resetsAt: "2026-07-18T04:00:00Z"
                    version: 2
                    currency: USD
                    maxSum: "600"
        "400": { $ref: "#/components/responses/BadKeyQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: eraseKey
      x-caller: true
      tags: [Corrections]
      security: [{ bearer: [admin] }, {}]
      summary: Erase a key
      description: |
        For a request to delete personal data. It resets the key, and removes its overrides and denials. Within an hour
        the key's text is gone from the storage, though earlier backups and a database's own files may still have it. A key
        cannot be erased in part, so a query parameter, or a body that holds anything, gets 400.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/changeKey"
      x-ignored-body:
        maxBytes: 65536
        refusal: "cannot narrow an erasure, so nothing was erased: it always covers the whole key, in every currency"
      responses:
        "204":
          x-variant: Erased
          description: The key is at zero and its text will be removed, whether or not it was known.
        "400": { $ref: "#/components/responses/PartialErasure" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "409": { $ref: "#/components/responses/KeyInUse" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /controls:
    get:
      operationId: listControls
      x-large-answer: true
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: List the controls
      description: All controls, by name.
      responses:
        "200":
          x-variant: Ok
          description: The controls.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/ControlList.yaml
              example:
                - &dailySpend
                  name: daily-spend
                  per: card
                  window: { calendar: day, timeZone: America/New_York }
                  currency: USD
                  otherCurrencies: [EUR, JPY]
                  maxSum: "600"
                  inheritFrom: [company]
                  counts: approved
                  mode: enforce
                  version: 1
                  countingSince: "2026-07-17T10:00:00.123Z"
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceControls
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [admin] }, {}]
      summary: Replace all controls
      description: |
        Replaces the whole list in one atomic step, from JSON or YAML. You can send back what `GET` returned. Leaving a
        control out gets 409 unless you send `reset=true`.

        Controls are counted from history as at `PUT /controls/{name}`. Those that need it come into force together, once
        all of them have been counted.

        An empty list tells a new storage that it may decide without controls: see `NO_CONTROLS` at `POST /decisions`.
      x-codegen-request-body-name: controls
      parameters:
        - $ref: "#/components/parameters/reset"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 8388608
        description: Up to 1,000 controls, in at most 8 MiB.
        content:
          application/json: &controls
            schema:
              $ref: shared-schemas/statistics/ControlList.yaml
            examples:
              cardProgramme:
                summary: The limits of a card programme
                value:
                  - name: daily-spend
                    per: card
                    inheritFrom: [company]
                    window: { calendar: day, timeZone: America/New_York }
                    currency: USD
                    otherCurrencies: [EUR, JPY]
                    maxSum: "500"
                  - { name: card-testing, per: ip, window: 60s, maxCount: 5, counts: attempts }
                  - { name: cards-per-device, per: device, window: 10m, maxDistinct: { of: card, max: 3 }, counts: attempts, mode: shadow }
                  - { name: company-budget, per: company, window: { calendar: month, startDay: 15 }, currency: USD, maxSum: "10000", warnAt: "0.8" }
                  - { name: electronics-cap, when: ["mcc:5732"], currency: USD, otherCurrencies: [EUR, JPY], maxAmount: "750" }
          application/yaml: *controls
          application/x-yaml: *controls
          text/yaml: *controls
      responses:
        "200":
          x-variant: Ok
          description: The controls, as they are stored.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/ControlList.yaml
              example: [*dailySpend]
        "202":
          x-variant: Counting
          description: They are stored, and those with a `state` are not in force yet. Read them until none has one.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/ControlList.yaml
              example:
                - &counting
                  <<: *dailySpend
                  state: counting
                  progress: 40
        "400": { $ref: "#/components/responses/BadControls" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "409": { $ref: "#/components/responses/ListWouldReset" }
        "412": { $ref: "#/components/responses/NotAsExpected" }
        "413": { $ref: "#/components/responses/Over8MiB" }
        "415": { $ref: "#/components/responses/NotJsonOrYaml" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /controls/{name}:
    get:
      operationId: getControl
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: Read a control
      description: One control, with its `version` and `countingSince`.
      parameters:
        - $ref: "#/components/parameters/controlInPath"
      responses:
        "200":
          x-variant: Ok
          description: The control.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Control.yaml
              example: *dailySpend
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putControl
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [admin] }, {}]
      summary: Create or change a control
      description: |
        The body is the whole control, so a field that it leaves out gets its default. There can be 1,000 controls.

        A new control is counted from the ledger. So is one whose `per`, `window`, `currency`, `counts`, `when` or `unless`
        changes, or that gets a limit on something not yet counted. If that takes over five seconds, the answer is 202 and
        the earlier version stays in force until it is done. Any other change keeps what has been counted.

        If the ledger does not reach back as far as the present counters, a change of `when` or `unless` keeps them, and
        the others get 409. With `reset=true`, those others and a new control start from zero.

        Another `currency` gets 400 while any of the control's overrides has an amount, since nothing converts those.
      parameters:
        - $ref: "#/components/parameters/controlInPath"
        - $ref: "#/components/parameters/reset"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 1048576
        description: The control, in at most 1 MiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/Control.yaml
            examples:
              dailySpend:
                summary: 600 dollars for each card and day in New York, and no limit on euros or yen
                value:
                  per: card
                  inheritFrom: [company]
                  window: { calendar: day, timeZone: America/New_York }
                  currency: USD
                  otherCurrencies: [EUR, JPY]
                  maxSum: "600"
      responses:
        "200":
          x-variant: Replaced
          description: The control existed, and is now this.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Control.yaml
              example: *dailySpend
        "201":
          x-variant: Created
          description: The control is new.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Control.yaml
              example: *dailySpend
        "202":
          x-variant: Counting
          description: It is stored, and not in force yet. Read it until it has no `state`.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Control.yaml
              example: *counting
        "400": { $ref: "#/components/responses/BadControl" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "409": { $ref: "#/components/responses/CountersWouldReset" }
        "412": { $ref: "#/components/responses/NotAsExpected" }
        "413": { $ref: "#/components/responses/Over1MiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteControl
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [admin] }, {}]
      summary: Delete a control
      description: Its counters and overrides go with it. Denials that name it stay.
      parameters:
        - name: name
          x-model: ControlName
          in: path
          required: true
          description: The control's name.
          # Not the usual example, which the operations after this one still need.
          example: electronics-cap
          schema:
            $ref: shared-schemas/statistics/ControlName.yaml
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/changeKey"
      x-ignored-body:
        maxBytes: 65536
        refusal: "cannot narrow the deletion, so nothing was deleted: it always covers the whole control"
      responses:
        "204":
          x-variant: Deleted
          description: It is deleted.
        "400": { $ref: "#/components/responses/PartialControlDeletion" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /controls/{name}/overrides:
    get:
      operationId: listOverrides
      x-large-answer: true
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: List a control's overrides
      description: The keys that have limits of their own under this control now, ordered by key, a page at a time.
      parameters:
        - $ref: "#/components/parameters/controlInPath"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/pageLimit"
      responses:
        "200":
          x-variant: Ok
          description: One page.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/OverridePage.yaml
              example: { overrides: [{ key: "card:81", maxSum: "2000" }] }
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: addOverrides
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [operator] }, {}]
      summary: Give many keys their own limits
      description: |
        Stores up to 10,000 overrides, all or none. Each acts as `PUT /keys/{key}/overrides/{name}` does, and the control's
        other overrides stay.
      x-codegen-request-body-name: overrides
      parameters:
        - $ref: "#/components/parameters/controlInPath"
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 8388608
        description: The overrides, in at most 8 MiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/OverrideList.yaml
            examples:
              twoCards:
                summary: A higher sum for one card, and no gambling for another
                value:
                  - { key: "card:83", maxSum: "2000" }
                  - { key: "card:84", denyAny: ["mcc:7995"] }
      responses:
        "204":
          x-variant: Stored
          description: The keys have these limits.
        "400": { $ref: "#/components/responses/BadOverrides" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "413": { $ref: "#/components/responses/Over8MiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /keys/{key}/overrides/{name}:
    put:
      operationId: putOverride
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [operator] }, {}]
      summary: Give a key its own limits
      description: |
        An *override* gives one key other limits than the control's, such as a higher daily sum for one card. The key's
        kind must be the control's `per`, or in its `inheritFrom`. An override survives a reset of the key, and is deleted with its control.

        Without `until` it is the key's *standing* override. With `until` it is *temporary*: it lies on top of the
        standing one, which supplies the limits that it does not name and returns when it ends. Each replaces only the
        earlier one of its own sort.

        After a change of `startDay` or `timeZone`, a counter runs to the new calendar's first boundary at or after the
        end that it had, so nobody gets an allowance twice.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/controlInPath"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The limits, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/OverrideRequest.yaml
            examples:
              vip:
                summary: A higher sum
                value: { maxSum: "2000" }
              holiday:
                summary: A still higher sum for a time
                value: { maxSum: "3000", until: "2099-01-06T05:00:00Z" }
      responses:
        "204":
          x-variant: Stored
          description: The key has these limits.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
        "400": { $ref: "#/components/responses/BadEnd" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "412": { $ref: "#/components/responses/NotAsExpected" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: getOverride
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: Read a key's override
      description: The override in force, with the standing one if a temporary one lies on top. The `ETag` covers both.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/controlInPath"
      responses:
        "200":
          x-variant: Ok
          description: The override.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Override.yaml
              example: { maxSum: "3000", until: "2099-01-06T05:00:00Z", standing: { maxSum: "2000" } }
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "404": { $ref: "#/components/responses/NoOverride" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteOverride
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [operator] }, {}]
      summary: Remove an override
      description: Removes both the standing and the temporary override, so the key has the control's own limits again.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/controlInPath"
        - $ref: "#/components/parameters/temporary"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/changeKey"
      x-ignored-body:
        maxBytes: 65536
        refusal: "cannot narrow the removal, so nothing was removed: only ?temporary=true can"
      responses:
        "204":
          x-variant: Deleted
          description: It is gone, whether or not the key had one.
        "400": { $ref: "#/components/responses/PartialOverrideRemoval" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "404": { $ref: "#/components/responses/UnknownControl" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /keys/{key}/block:
    put:
      operationId: blockKey
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [operator] }, {}]
      summary: Block a key
      description: |
        Every decision with this key is denied, except refunds. A key that a decision may not have gets 400.

        Without `until` it is the key's *standing* block. With `until` it is *temporary*: it lies on top of the standing
        one, which returns when it ends. Each replaces only the earlier one of its own sort.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/ifNoneMatch"
        - $ref: "#/components/parameters/changeKey"
      requestBody:
        required: false
        x-max-bytes: 65536
        description: |
          Why, and until when, in at most 64 KiB. Without a body, the block lasts until it is lifted.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/BlockRequest.yaml
            examples:
              stolen:
                summary: Until it is lifted
                value: { reason: reported stolen }
      responses:
        "204":
          x-variant: Blocked
          description: The key is blocked.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
        "400": { $ref: "#/components/responses/BadEnd" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "412": { $ref: "#/components/responses/NotAsExpected" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: getBlock
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: Read a key's block
      description: The block in force, with the standing one if a temporary one lies on top. The `ETag` covers both.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
      responses:
        "200":
          x-variant: Ok
          description: The block.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Block.yaml
              example: { reason: reported stolen }
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "404": { $ref: "#/components/responses/NoBlock" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: unblockKey
      x-caller: true
      tags: [Controls]
      security: [{ bearer: [operator] }, {}]
      summary: Lift a block
      description: Lifts both the standing and the temporary block, so that only the controls decide on the key.
      parameters:
        - $ref: "#/components/parameters/keyInPath"
        - $ref: "#/components/parameters/temporary"
        - $ref: "#/components/parameters/ifMatch"
        - $ref: "#/components/parameters/changeKey"
      x-ignored-body:
        maxBytes: 65536
        refusal: "cannot narrow the removal, so the key is still blocked: only ?temporary=true can"
      responses:
        "204":
          x-variant: Unblocked
          description: It is gone, whether or not the key had one.
        "400": { $ref: "#/components/responses/PartialUnblock" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsOperator" }
        "409": { $ref: "#/components/responses/ReusedKey" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedEncoding" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /blocks:
    get:
      operationId: listBlocks
      x-large-answer: true
      tags: [Controls]
      security: [{ bearer: [read] }, {}]
      summary: List the blocks
      description: The keys that are blocked now, ordered by key, a page at a time.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/pageLimit"
      responses:
        "200":
          x-variant: Ok
          description: One page.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/BlockPage.yaml
              example: { blocks: [{ key: "card:81", reason: reported stolen }] }
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /decisions:
    post:
      operationId: decide
      x-caller: true
      tags: [Decisions]
      security: [{ bearer: [write] }, {}]
      summary: Decide on a transaction
      description: |
        Checks the transaction against every control and block, and records it if it is allowed. That is one atomic step,
        so concurrent requests cannot pass a limit together. **A denial is a 200 too: read `allowed`.** An allowed
        transaction counts in `/statistics`, and a denied one never does.

        A negative amount is never denied and counts in no control. To give a key its allowance back, void or capture the
        original payment. A 503 is no decision, so do not let the payment through.

        A key gets 400 if it has no value, such as `card:`. So does one whose kind differs from an enforced control's only
        in letter case or spaces, such as `Card:81`, because it would pass that control.

        `increments` raises an earlier payment, `allowPartial` takes what fits, and `force` records what the network has
        approved already.
      x-one-pass: true
      parameters:
        - $ref: "#/components/parameters/idempotencyKey"
      requestBody:
        required: true
        x-max-bytes: 65536
        description: The transaction, in at most 64 KiB.
        content:
          application/json:
            schema:
              $ref: shared-schemas/statistics/DecisionRequest.yaml
            examples:
              allowed:
                summary: A payment, voided unless it is captured within a week
                value: { id: auth_1, amount: "120.00", currency: USD, keys: ["card:81", "ip:203.0.113.7"], holdFor: 7d }
              denied:
                summary: Denied by the example control daily-spend
                value: { id: auth_2, amount: "700.00", currency: USD, keys: ["card:81"] }
              dryRun:
                summary: Would this be allowed?
                value: { amount: "450", currency: USD, keys: ["card:81"], dryRun: true }
      responses:
        "200":
          x-variant: Ok
          description: The decision, whether allowed or denied.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Decision.yaml
              examples:
                allowed:
                  summary: Allowed
                  value:
                    allowed: true
                    deniedBy: []
                    controls:
                      - { name: card-testing, key: "ip:203.0.113.7", mode: enforce, exceeded: false, count: 1, remainingCount: 4 }
                      - name: daily-spend
                        key: "card:81"
                        mode: enforce
                        exceeded: false
                        sum: "120"
                        remainingSum: "480"
                        resetsAt: "2026-07-18T04:00:00Z"
                denied:
                  summary: Denied
                  value:
                    allowed: false
                    deniedBy: [daily-spend]
                    controls:
                      - name: daily-spend
                        key: "card:81"
                        mode: enforce
                        exceeded: true
                        reasons: [maxSum]
                        sum: "120"
                        remainingSum: "480"
                        resetsAt: "2026-07-18T04:00:00Z"
        "400": { $ref: "#/components/responses/BadTransaction" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsWrite" }
        "404": { $ref: "#/components/responses/NothingToRaise" }
        "409": { $ref: "#/components/responses/NotDecidable" }
        "413": { $ref: "#/components/responses/Over64KiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "422": { $ref: "#/components/responses/BadTimestamp" }
        "503": { $ref: "#/components/responses/NoDecision" }
        default: { $ref: "#/components/responses/Failure" }

  /denials:
    get:
      operationId: listDenials
      x-large-answer: true
      tags: [Decisions]
      security: [{ bearer: [read] }, {}]
      summary: Find out why transactions were denied
      description: |
        The denials that match all the filters, newest first. The server keeps the latest 100,000 (`--denials-kept`).
        Payments that only a control in shadow mode would have denied are listed too, with `"allowed": true`.
      parameters:
        - name: id
          x-model: Id
          in: query
          required: false
          description: Only those of the transaction with this id.
          schema:
            $ref: shared-schemas/statistics/RecordedId.yaml
        - name: key
          x-model: Key
          in: query
          required: false
          description: Only those of transactions with this key.
          schema:
            $ref: shared-schemas/statistics/Key.yaml
        - name: control
          x-model: DeniedBy
          in: query
          required: false
          description: Only those that exceeded this control, or with `@block` those that a block denied.
          schema:
            $ref: shared-schemas/statistics/DeniedBy.yaml
        - name: before
          x-model: Cursor
          in: query
          required: false
          description: The `next` of the previous page. Absent means the newest.
          schema:
            $ref: shared-schemas/statistics/Cursor.yaml
        - $ref: "#/components/parameters/pageLimit"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200":
          x-variant: Ok
          description: One page.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/DenialPage.yaml
              examples:
                denied:
                  summary: After one denial
                  value:
                    denials:
                      - id: auth_2
                        amount: "700"
                        currency: USD
                        keys: ["card:81"]
                        time: "2026-07-17T10:00:00.123Z"
                        allowed: false
                        deniedBy: [daily-spend]
                        controls:
                          - name: daily-spend
                            key: "card:81"
                            mode: enforce
                            exceeded: true
                            reasons: [maxSum]
                            sum: "120"
                            remainingSum: "480"
                            resetsAt: "2026-07-18T04:00:00Z"
                            version: 2
                            currency: USD
                            maxSum: "600"
                none:
                  summary: Nothing was denied
                  value: { denials: [] }
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /events:
    get:
      operationId: listEvents
      x-waits: true
      tags: [Events]
      security: [{ bearer: [read] }, {}]
      summary: Follow what happens, and who did it
      description: |
        The events that match all the filters, in the same order and with the same cursors on every replica. Each
        answered change is there once, and nothing that was refused.

        To follow the feed, store each page's `next` and send it as `after`, with `wait`. A filter that matches rarely
        gives short or empty pages, so read `more` to learn whether you have reached the end.
      parameters:
        - name: after
          in: query
          required: false
          description: |
            The `next` of the previous page, or an event's `cursor`. Absent means the oldest event that is kept, or with
            `order=newest` the newest.
          schema:
            $ref: shared-schemas/statistics/EventCursor.yaml
        - name: type
          in: query
          required: false
          description: Only those of these types or groups, such as `block.changed` or `control`. Repeat it for each.
          schema:
            x-hint: send it once for each of up to 50 types or groups
            type: array
            maxItems: 50
            items:
              $ref: shared-schemas/statistics/EventFilter.yaml
        - name: key
          x-model: Key
          in: query
          required: false
          description: Only those of this key, and of transactions that have it.
          schema:
            $ref: shared-schemas/statistics/Key.yaml
        - name: control
          x-model: ControlName
          in: query
          required: false
          description: |
            Only those whose `control` is this: its changes, those of its overrides, and `limit.approached`. The control
            need not exist.
          schema:
            $ref: shared-schemas/statistics/ControlName.yaml
        - $ref: "#/components/parameters/pageLimit"
        - name: wait
          x-model: Duration
          in: query
          required: false
          description: |
            If there is no event yet, wait this long for one, at most `60s`. A server that stops answers at once. With
            `order=newest` it gets 400. Absent means no waiting.
          schema:
            $ref: shared-schemas/statistics/Duration.yaml
        - name: order
          in: query
          required: false
          description: Which come first. With `newest`, `after` goes on backwards. Absent means `oldest`.
          schema:
            $ref: shared-schemas/statistics/EventOrder.yaml
      responses:
        "200":
          x-variant: Ok
          description: One page.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/EventPage.yaml
              examples:
                raised:
                  summary: Someone raised a card's limit
                  value:
                    events:
                      - cursor: 5f3a9c01be47-1042-100000
                        time: "2026-07-17T10:00:00.123Z"
                        type: override.changed
                        actor: support-desk
                        key: "card:81"
                        control: daily-spend
                        before: { maxSum: "500" }
                        after: { maxSum: "2000" }
                    next: 5f3a9c01be47-1042-100000
                    more: false
                none:
                  summary: Nothing new
                  value: { events: [], next: 5f3a9c01be47-1042-100000, more: false }
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/NoEvents" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics:
    get:
      operationId: getStatistics
      x-remote: { query: [currency, window] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read the statistics
      description: |
        The sum, average, maximum, minimum and count of the window, as exact JSON numbers. An empty window or an unknown
        key gives zeros. JavaScript rounds numbers of more than 15 digits: to keep them all, use `/statistics/decimal`.
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
      responses:
        "200":
          x-variant: Ok
          description: The statistics.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Statistics.yaml
              example: { sum: 60, avg: 20, max: 35.2, min: 12.3, count: 3 }
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/decimal:
    get:
      operationId: getDecimalStatistics
      x-remote: { query: [currency, window] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read the statistics, with amounts as strings
      description: The same as `/statistics`, for clients that would read JSON numbers as floats.
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
      responses:
        "200":
          x-variant: Ok
          description: The statistics.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/DecimalStatistics.yaml
              example: { sum: "60", avg: "20", max: "35.2", min: "12.3", count: 3 }
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/history:
    get:
      operationId: getHistory
      x-remote: { query: [currency, window, step] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read the window step by step
      description: |
        The window cut into steps, for a chart. The points add up to `/statistics` exactly. A `step` gets 400 if it could
        give more than 1,000 points, or is not a multiple of the server's `--resolution`.

        With `--resolution auto`, the server merges older transactions into coarser intervals, so older points may start
        earlier than `step` suggests. Plot them by their `start` and `end`.
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
        - name: step
          x-model: Duration
          in: query
          required: false
          description: The length of a point, such as `1s`. Absent means a round one that gives up to 91 points.
          schema:
            $ref: shared-schemas/statistics/Duration.yaml
      responses:
        "200":
          x-variant: Ok
          description: The points.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/History.yaml
              example:
                points:
                  - { start: 1784282400000, end: 1784282401000, sum: 24.8, avg: 12.4, max: 12.5, min: 12.3, count: 2 }
                  - { start: 1784282401000, end: 1784282402000, sum: 0, avg: 0, max: 0, min: 0, count: 0 }
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/percentiles:
    get:
      operationId: getPercentiles
      x-remote: { query: [currency, window] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read the percentiles
      description: |
        The percentiles of all amounts in one currency. There are none for a single key.

        The window's start is rounded down to a whole second, or to the server's `--resolution` if that is coarser, so
        `count` can be higher than in `/statistics`. With `--resolution auto`, a long window is extended by at most a
        thousandth of its length.
      parameters:
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
      responses:
        "200":
          x-variant: Ok
          description: The percentiles.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Percentiles.yaml
              example: { count: 1200, p50: 24.9, p90: 120.5, p95: 210, p99: 804 }
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/top:
    get:
      operationId: getTopKeys
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read the largest keys
      description: |
        The keys with the highest sum or count. The server reads the keys one after another while writes go on, so each
        key's figures are exact, but two keys may be read a moment apart.
      parameters:
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
        - name: prefix
          in: query
          required: false
          description: Only the keys that start with this, such as `card:`.
          schema:
            type: string
            maxLength: 256
            examples: ["card:"]
        - name: by
          in: query
          required: false
          description: What to rank by. Absent means `sum`.
          schema:
            $ref: shared-schemas/statistics/Ranking.yaml
        - name: limit
          x-model: Count
          in: query
          required: false
          description: How many keys at most. Absent means 10.
          schema:
            x-hint: send a whole number from 1 to 100
            type: integer
            format: int32
            minimum: 1
            maximum: 100
            examples: [10]
      responses:
        "200":
          x-variant: Ok
          description: The keys.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/TopKeys.yaml
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/currencies:
    get:
      operationId: getCurrencies
      x-remote: { query: [window] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: List the currencies that have traffic
      description: |
        The other statistics show one currency at a time, so use this to learn which to ask for. With `key`, it lists the
        currencies in which that key has traffic.
      parameters:
        - $ref: "#/components/parameters/window"
        - name: key
          in: query
          required: false
          description: Only the transactions with this key, such as `card:81`. Absent means all transactions.
          schema:
            $ref: shared-schemas/statistics/Key.yaml
      responses:
        "200":
          x-variant: Ok
          description: The currencies.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Currencies.yaml
              example:
                currencies: [{ currency: EUR, count: 840 }, { currency: USD, count: 360 }]
                windowMillis: 60000
                retentionMillis: 60000
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/controls:
    get:
      operationId: getControlStatistics
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Read how often each control is exceeded
      description: |
        For each control, how many decisions it applied to and how many of them exceeded it, since its counters last
        started from zero. Dry runs and retries do not count. Every replica gives the same figures, and a restart keeps
        them.
      responses:
        "200":
          x-variant: Ok
          description: The figures of every control.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/ControlStatistics.yaml
              example:
                controls: [{ name: daily-spend, mode: enforce, applied: 1200, exceeded: 3, since: "2026-07-17T10:00:00.123Z" }]
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/stream:
    get:
      operationId: streamStatistics
      x-remote: { query: [currency, window] }
      tags: [Statistics]
      security: [{ bearer: [read] }, {}]
      summary: Follow the statistics
      description: |
        Server-sent events whose `data` is what `/statistics` answers: one at once, and then one each second.

        ```sh
        curl -N -H "Authorization: Bearer $TOKEN" "http://127.0.0.1:8080/statistics/stream?currency=EUR"
        ```

        In a browser, call `fetch` with the same header, and read `response.body` as it arrives. The generated clients
        wait for the end of a response, so they cannot follow the stream.

        The stream ends when the server stops, its storage is down or the token expires. Connect again then.
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/currency"
        - $ref: "#/components/parameters/window"
      responses:
        "200":
          x-variant: Ok
          x-events: Statistics
          description: The events.
          content:
            text/event-stream:
              schema:
                $ref: shared-schemas/statistics/StatisticsEvent.yaml
        "400": { $ref: "#/components/responses/BadWindow" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "422": { $ref: "#/components/responses/WindowTooLong" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /health:
    get:
      operationId: getHealth
      tags: [Operations]
      summary: Is the process alive?
      description: Answers whenever the process serves. Use it as a liveness probe.
      security: []
      responses:
        "200":
          x-variant: Ok
          description: Alive.
          content:
            application/json:
              schema:
                $ref: shared-schemas/common/Health.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /ready:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Can it take traffic?
      description: Answers 503 while the server loads its data or the storage is down. Use it as a readiness probe.
      security: []
      responses:
        "200":
          x-variant: Ok
          description: Ready.
          content:
            application/json:
              schema:
                $ref: shared-schemas/common/Health.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /caller:
    get:
      operationId: getCaller
      x-caller: true
      tags: [Operations]
      security: [{ bearer: [read] }, {}]
      summary: What may this token do?
      description: Your role, and the name that your changes have. Use it to try a token, or to show only what it can do.
      responses:
        "200":
          x-variant: Ok
          description: The caller.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Caller.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /metrics:
    get:
      operationId: getMetrics
      x-remote: { query: [] }
      tags: [Operations]
      security: [{ bearer: [read] }, {}]
      summary: Scrape the metrics
      description: |
        Requests, latency, transactions by outcome, decisions by control, memory and the window's totals. No label
        holds a key.
      responses:
        "200":
          x-variant: Ok
          description: The metrics.
          content:
            text/plain:
              schema:
                $ref: shared-schemas/common/Metrics.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsRead" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /backup:
    get:
      operationId: getBackup
      x-caller: true
      x-head: true
      tags: [Operations]
      security: [{ bearer: [admin] }, {}]
      summary: Download a backup
      description: |
        The whole state at one moment, with every write that was answered before this request. Writes go on meanwhile.
        `realtime-statistic restore FILE` loads it into an empty storage.

        One backup is sent at a time, and another gets 503. If one cannot be finished, its connection is broken off.
      responses:
        "200":
          x-variant: Ok
          x-download: true
          description: The backup.
          headers:
            Content-Disposition:
              description: A file name with the time of the backup, in UTC.
              required: true
              schema:
                type: string
                maxLength: 100
                examples: ['attachment; filename="realtime-statistic-20260717T100000Z.backup"']
            Cache-Control:
              description: A backup holds every key, so no cache may keep it.
              required: true
              schema: { type: string, maxLength: 100, examples: [no-store] }
          content:
            application/octet-stream:
              schema:
                description: The state and its settings, in a checksummed format that every later release reads.
                type: string
                format: binary
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsAdmin" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: |
        A static token, or a JWT from the server's OIDC issuer. The roles are `read`, `write`, `operator` and `admin`, and
        each includes those before it. A server that was started without tokens or an issuer needs no token.
        Unless it runs with `--no-auth` or `--demo`, it is then in protected mode: a caller that is not on its own machine
        may only read totals and metrics, and record transactions without keys until the first control or block is stored.
        Anything else gets a 401 whose message starts with "protected mode".

  parameters:
    key:
      name: key
      in: query
      required: false
      description: Only the transactions with this key, such as `card:81`. Absent means all transactions.
      schema:
        $ref: shared-schemas/statistics/Key.yaml
    keyInPath:
      name: key
      in: path
      required: true
      description: |
        The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you
        write yourself, a `/` in it is `%2F`.
      example: "card:81"
      schema:
        $ref: shared-schemas/statistics/Key.yaml
    currency:
      name: currency
      x-model: Currency
      in: query
      required: false
      description: |
        Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
      schema:
        $ref: shared-schemas/statistics/Currency.yaml
    window:
      name: window
      x-model: Duration
      in: query
      required: false
      description: |
        How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
      schema:
        $ref: shared-schemas/statistics/Duration.yaml
    idempotencyKey:
      name: Idempotency-Key
      x-model: IdempotencyKey
      in: header
      required: false
      description: |
        Send the same value with a retry, and the retry is not counted again. It serves as the `id` of each transaction
        that has none. If every transaction has an `id`, the header has no effect.
      schema:
        $ref: shared-schemas/statistics/IdempotencyKey.yaml
    controlInPath:
      name: name
      x-model: ControlName
      in: path
      required: true
      description: The control's name.
      example: daily-spend
      schema:
        $ref: shared-schemas/statistics/ControlName.yaml
    reset:
      name: reset
      in: query
      required: false
      description: Start new counters from zero instead of counting them from history, and allow dropping a control. Absent means false.
      schema:
        x-hint: send true or false
        type: boolean
        examples: [true]
    ifMatch:
      name: If-Match
      in: header
      required: false
      description: |
        Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between
        them, or `*` for any. A tag that a compressing proxy has marked, such as `W/"7"`, works too.
      schema:
        type: string
        maxLength: 1000
    ifNoneMatch:
      name: If-None-Match
      in: header
      required: false
      description: "`*` makes the change only if this path has nothing yet: no control, no override or no block."
      schema:
        x-hint: send *, or an ETag as If-Match
        type: string
        enum: ["*"]
    changeKey:
      name: Idempotency-Key
      x-model: IdempotencyKey
      in: header
      required: false
      description: |
        Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation
        has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000
        voids and captures, and of the latest 100,000 other changes.
      schema:
        $ref: shared-schemas/statistics/IdempotencyKey.yaml
    temporary:
      name: temporary
      in: query
      required: false
      description: Remove only the one with `until`, and keep the standing one. Absent means false.
      schema:
        x-hint: send true or false
        type: boolean
        examples: [true]
    after:
      name: after
      x-model: Key
      in: query
      required: false
      description: The `next` of the previous page. Absent means the first page.
      schema:
        $ref: shared-schemas/statistics/Key.yaml
    from:
      name: from
      x-model: Time
      in: query
      required: false
      description: Only those whose `time` is this or later.
      schema:
        $ref: shared-schemas/statistics/TimeBound.yaml
    to:
      name: to
      x-model: Time
      in: query
      required: false
      description: Only those whose `time` is before this.
      schema:
        $ref: shared-schemas/statistics/TimeBound.yaml
    pageLimit:
      name: limit
      x-model: Count
      in: query
      required: false
      description: How many at most. Absent means 100.
      schema:
        x-hint: send a whole number from 1 to 1000
        type: integer
        format: int32
        minimum: 1
        maximum: 1000
        examples: [100]

  headers:
    ETag:
      description: Opaque, and different after every change. Send it as `If-Match`.
      required: true
      schema: { type: string, maxLength: 100, examples: ['"7"'] }

  # A test provokes every example below on every operation that shows it, and knows each by its name.
  responses:
    BadQuery: &badQuery
      x-error-codes: [VALIDATION_ERROR]
      description: "`VALIDATION_ERROR`: a parameter is wrong or unknown, and `details` says which."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownParameter:
              summary: A query parameter that it does not have
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/page: is unknown: leave it out"
                  details: [{ path: /page, message: "is unknown: leave it out" }]
    BadKeyQuery:
      <<: *badQuery
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownParameter:
              summary: A query parameter that it does not have
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/page: is unknown: the known names are with"
                  details: [{ path: /page, message: "is unknown: the known names are with" }]
    BadWindow:
      <<: *badQuery
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            windowInWords:
              summary: "window=soon"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /window: "soon" is not accepted: send a whole number above zero and a unit, such as 1500ms, 10s,
                    5m, 24h or 7d
                  details:
                    - path: /window
                      message: >-
                        "soon" is not accepted: send a whole number above zero and a unit, such as 1500ms, 10s, 5m,
                        24h or 7d
    BadPage:
      <<: *badQuery
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            zeroLimit:
              summary: "limit=0"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/limit: 0 is not accepted: send a whole number from 1 to 1000"
                  details: [{ path: /limit, message: "0 is not accepted: send a whole number from 1 to 1000" }]
    BadTransaction: &badTransaction
      x-error-codes: [INVALID_JSON, VALIDATION_ERROR]
      description: |
        `VALIDATION_ERROR`: a field or parameter is missing, wrong or unknown, and `details` says which.
        `INVALID_JSON`: the body is empty, or cannot be read as its `Content-Type` and `Content-Encoding` say.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No amount
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/amount: is required"
                  details: [{ path: /amount, message: is required }]
            notJson: &notJson
              summary: The body is cut short
              value:
                error:
                  code: INVALID_JSON
                  message: "the body is not JSON: EOF while parsing an object at line 1 column 1"
    BadBatch:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No amount
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/0/amount: is required"
                  details: [{ path: /0/amount, message: is required }]
            notJson: *notJson
    BadCheck:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No amount
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/transaction/amount: is required"
                  details: [{ path: /transaction/amount, message: is required }]
            notJson: *notJson
    BadCorrection:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No id
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/id: is required"
                  details: [{ path: /id, message: is required }]
            notJson: *notJson
    BadControls:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownMode:
              summary: An unknown mode
              value:
                error:
                  code: VALIDATION_ERROR
                  message: '/0/mode: "on" is not accepted: send enforce or shadow'
                  details: [{ path: /0/mode, message: '"on" is not accepted: send enforce or shadow' }]
            notJson: *notJson
    BadControl:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownMode:
              summary: An unknown mode
              value:
                error:
                  code: VALIDATION_ERROR
                  message: '/mode: "on" is not accepted: send enforce or shadow'
                  details: [{ path: /mode, message: '"on" is not accepted: send enforce or shadow' }]
            notJson: *notJson
    BadEnd:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            pastEnd:
              summary: An end in the past
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/until: has passed already: give a later time, or leave it out for no end"
                  details:
                    - path: /until
                      message: "has passed already: give a later time, or leave it out for no end"
            notJson: *notJson
    BadOverrides:
      <<: *badTransaction
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            notRange:
              summary: A range with a dash
              value:
                error:
                  code: VALIDATION_ERROR
                  message: '/0/denyAny: has "mcc:3000-3999", which looks like a range: write mcc:3000..3999'
                  details:
                    - path: /0/denyAny
                      message: 'has "mcc:3000-3999", which looks like a range: write mcc:3000..3999'
            notJson: *notJson
    PartialDeletion: &partialDeletion
      x-error-codes: [INVALID_JSON, VALIDATION_ERROR]
      description: |
        `VALIDATION_ERROR`: a parameter is wrong, or the request tries to delete only a part. Nothing is deleted.
        `INVALID_JSON`: a body was sent, and cannot be read.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow the deletion, so nothing was deleted: this operation only deletes
                    everything
                  details:
                    - path: /currency
                      message: >-
                        cannot narrow the deletion, so nothing was deleted: this operation only deletes everything
    PartialReset:
      <<: *partialDeletion
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow a reset, so nothing was reset: it always covers the whole key, in every
                    currency
                  details:
                    - path: /currency
                      message: >-
                        cannot narrow a reset, so nothing was reset: it always covers the whole key, in every currency
    PartialErasure:
      <<: *partialDeletion
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow an erasure, so nothing was erased: it always covers the whole key, in
                    every currency
                  details:
                    - path: /currency
                      message: >-
                        cannot narrow an erasure, so nothing was erased: it always covers the whole key, in every
                        currency
    PartialControlDeletion:
      <<: *partialDeletion
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow the deletion, so nothing was deleted: it always covers the whole control
                  details:
                    - path: /currency
                      message: "cannot narrow the deletion, so nothing was deleted: it always covers the whole control"
    PartialOverrideRemoval:
      <<: *partialDeletion
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow the removal, so nothing was removed: only ?temporary=true can
                  details:
                    - path: /currency
                      message: "cannot narrow the removal, so nothing was removed: only ?temporary=true can"
    PartialUnblock:
      <<: *partialDeletion
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            narrowed:
              summary: "currency=EUR"
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /currency: cannot narrow the removal, so the key is still blocked: only ?temporary=true can
                  details:
                    - path: /currency
                      message: >-
                        cannot narrow the removal, so the key is still blocked: only ?temporary=true can
    Unauthorized:
      x-error-codes: [UNAUTHORIZED]
      description: "`UNAUTHORIZED`: the token is missing, expired or not valid."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            noToken:
              summary: No token
              value:
                error: { code: UNAUTHORIZED, message: "send the header Authorization: Bearer <token>" }
            unknownToken:
              summary: A wrong token
              value:
                error: { code: UNAUTHORIZED, message: the token is not known }
    NeedsRead:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the token does not grant the role `read`."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role read, which the token does not grant" }
    NeedsWrite:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the token does not grant the role `write`."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role write, which the token does not grant" }
    NeedsOperator:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the token does not grant the role `operator`."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role operator, which the token does not grant" }
    NeedsAdmin:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the token does not grant the role `admin`."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role admin, which the token does not grant" }
    UnknownTransaction:
      x-error-codes: [UNKNOWN_TRANSACTION]
      description: >-
        `UNKNOWN_TRANSACTION`: the `id` was never recorded, or is too old. The message says how long ids are kept.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownId:
              summary: An id that was never recorded
              value:
                error:
                  code: UNKNOWN_TRANSACTION
                  message: >-
                    /id: is not that of a recorded transaction: ids are kept for 10m from their arrival, and for 400d
                    if the ledger keeps the transaction
                  details:
                    - path: /id
                      message: >-
                        is not that of a recorded transaction: ids are kept for 10m from their arrival, and for 400d
                        if the ledger keeps the transaction
    NothingToRaise:
      x-error-codes: [UNKNOWN_TRANSACTION]
      description: "`UNKNOWN_TRANSACTION`: `increments` names no payment that the ledger keeps."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownId:
              summary: An increment that came before its payment
              value:
                error:
                  code: UNKNOWN_TRANSACTION
                  message: "/increments: is not the id of a payment in the ledger: send the increment once the payment is decided"
                  details:
                    - path: /increments
                      message: "is not the id of a payment in the ledger: send the increment once the payment is decided"
    UnknownControlFilter:
      x-error-codes: [NOT_FOUND]
      description: "`NOT_FOUND`: `control` names no control."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownControlFilter:
              summary: A misspelt name
              value:
                error:
                  code: NOT_FOUND
                  message: "/control: there is no control named daily-spent"
                  details: [{ path: /control, message: there is no control named daily-spent }]
    UnknownControl:
      x-error-codes: [NOT_FOUND]
      description: "`NOT_FOUND`: there is no control of this name."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            unknownControl: &unknownControl
              summary: A misspelt name
              value:
                error:
                  code: NOT_FOUND
                  message: "/name: there is no control named daily-spent"
                  details: [{ path: /name, message: there is no control named daily-spent }]
    NoOverride:
      x-error-codes: [NOT_FOUND]
      description: "`NOT_FOUND`: there is no control of this name, or the key has no override of it."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            nothingStored:
              summary: A key without an override
              value:
                error:
                  code: NOT_FOUND
                  message: "/key: has no override of daily-spend"
                  details: [{ path: /key, message: has no override of daily-spend }]
            unknownControl: *unknownControl
    NoBlock:
      x-error-codes: [NOT_FOUND]
      description: "`NOT_FOUND`: the key is not blocked."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            nothingStored:
              summary: A key without a block
              value:
                error:
                  code: NOT_FOUND
                  message: "/key: is not blocked"
                  details: [{ path: /key, message: is not blocked }]
    ReusedKey:
      x-error-codes: [ID_CONFLICT]
      description: "`ID_CONFLICT`: the `Idempotency-Key` was already used for another change."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            reusedKey: &reusedKey
              summary: A known Idempotency-Key with another change
              value:
                error:
                  code: ID_CONFLICT
                  message: "/Idempotency-Key: was used for another request: retry with the same content, or send a new key"
                  details:
                    - path: /Idempotency-Key
                      message: "was used for another request: retry with the same content, or send a new key"
    IdConflict: &idConflict
      x-error-codes: [ID_CONFLICT]
      description: "`ID_CONFLICT`: the `id` or the `Idempotency-Key` was already used for different content."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            reusedId: &reusedId
              summary: A known id with another amount
              value:
                error:
                  code: ID_CONFLICT
                  message: "/id: was used for another transaction: retry with the same content, or send a new id"
                  details:
                    - path: /id
                      message: "was used for another transaction: retry with the same content, or send a new id"
    IdConflictInBatch:
      <<: *idConflict
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            reusedId:
              summary: A known id with another amount
              value:
                error:
                  code: ID_CONFLICT
                  message: "/0/id: was used for another transaction: retry with the same content, or send a new id"
                  details:
                    - path: /0/id
                      message: "was used for another transaction: retry with the same content, or send a new id"
    IdConflictInCheck:
      <<: *idConflict
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            reusedId:
              summary: A known id with another amount
              value:
                error:
                  code: ID_CONFLICT
                  message: >-
                    /transaction/id: was used for another transaction: retry with the same content, or send a new id
                  details:
                    - path: /transaction/id
                      message: "was used for another transaction: retry with the same content, or send a new id"
    NotVoidable:
      x-error-codes: [TRANSACTION_DENIED, ID_CONFLICT, TOO_MANY_EVENTS]
      description: |
        `TRANSACTION_DENIED`: the `id` is that of a denied decision, or of a denied check with `recordDenied`.
        `ID_CONFLICT`: the `Idempotency-Key` or the `eventId` was already used for another change, or the `id` is an increment's.
        `TOO_MANY_EVENTS`: the payment has had 100 clearings, reversals and increments.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            deniedId: &deniedId
              summary: A payment that was denied
              value:
                error:
                  code: TRANSACTION_DENIED
                  message: "/id: is that of a denied transaction, which moved no money"
                  details: [{ path: /id, message: "is that of a denied transaction, which moved no money" }]
            reusedKey: *reusedKey
    NotCapturable:
      x-error-codes: [TRANSACTION_VOIDED, TRANSACTION_DENIED, ID_CONFLICT, TOO_MANY_EVENTS]
      description: |
        `TRANSACTION_VOIDED`: the transaction has been voided.
        `TRANSACTION_DENIED`: the `id` is that of a denied decision, or of a denied check with `recordDenied`.
        `ID_CONFLICT`: the `Idempotency-Key` or the `eventId` was already used for another change, or the `id` is an increment's.
        `TOO_MANY_EVENTS`: the payment has had 100 clearings, reversals and increments.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            voidedId:
              summary: A payment that was voided
              value:
                error:
                  code: TRANSACTION_VOIDED
                  message: "/id: is that of a voided transaction: record a new one, with a new id"
                  details: [{ path: /id, message: "is that of a voided transaction: record a new one, with a new id" }]
            deniedId: *deniedId
            reusedKey: *reusedKey
    NotDecidable:
      x-error-codes: [ID_CONFLICT, TRANSACTION_VOIDED, TRANSACTION_DENIED, HOLD_ENDED, TOO_MANY_EVENTS]
      description: |
        `ID_CONFLICT`: the `id` was already used for different content, or with another operation.
        `TRANSACTION_VOIDED`: this is a retry of a decision that has been voided, or whose hold has expired.
        `TRANSACTION_DENIED`, `HOLD_ENDED`: the payment that `increments` names was denied, or its hold has ended.
        `TOO_MANY_EVENTS`: that payment has had 100 clearings, reversals and increments.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            reusedId: *reusedId
            voidedDecision:
              summary: A retry after a void
              value:
                error:
                  code: TRANSACTION_VOIDED
                  message: "/id: is that of a transaction that was voided or whose hold expired: send a new id"
                  details:
                    - path: /id
                      message: "is that of a transaction that was voided or whose hold expired: send a new id"
    CountersWouldReset: &countersWouldReset
      x-error-codes: [COUNTERS_WOULD_RESET, ID_CONFLICT]
      description: |
        `COUNTERS_WOULD_RESET`: the change would lose what has been counted, since the ledger no longer has it. Send `reset=true` to accept that.
        `ID_CONFLICT`: the `Idempotency-Key` was already used for another change.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            otherWindow:
              summary: "Another window, without reset=true"
              value:
                error:
                  code: COUNTERS_WOULD_RESET
                  message: >-
                    /window: would empty the counters of daily-spend, as the ledger lacks some of what they hold: add
                    ?reset=true to accept that, or use a new name
                  details:
                    - path: /window
                      message: >-
                        would empty the counters of daily-spend, as the ledger lacks some of what they hold: add
                        ?reset=true to accept that, or use a new name
            reusedKey: *reusedKey
    ListWouldReset:
      <<: *countersWouldReset
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            otherWindow:
              summary: "Another window, without reset=true"
              value:
                error:
                  code: COUNTERS_WOULD_RESET
                  message: >-
                    /0/window: would empty the counters of daily-spend, as the ledger lacks some of what they hold: add
                    ?reset=true to accept that, or use a new name
                  details:
                    - path: /0/window
                      message: >-
                        would empty the counters of daily-spend, as the ledger lacks some of what they hold: add
                        ?reset=true to accept that, or use a new name
            reusedKey: *reusedKey
    DeletionWouldReset:
      x-error-codes: [COUNTERS_WOULD_RESET]
      description: "`COUNTERS_WOULD_RESET`: a control exists. Send `reset=true` to accept that its counters are lost."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            controlsExist:
              summary: "With a control, and without reset=true"
              value:
                error:
                  code: COUNTERS_WOULD_RESET
                  message: >-
                    this would empty the counters of every control, and give every key its limits again: add
                    ?reset=true to accept that
    KeyInUse:
      x-error-codes: [KEY_IN_USE, ID_CONFLICT]
      description: |
        `KEY_IN_USE`: the key is blocked, or a control or an override names it in a list.
        `ID_CONFLICT`: the `Idempotency-Key` was already used for another change.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            blockedKey:
              summary: A blocked key
              value:
                error:
                  code: KEY_IN_USE
                  message: "/key: is blocked: remove the block first"
                  details: [{ path: /key, message: "is blocked: remove the block first" }]
            reusedKey: *reusedKey
    PreconditionFailed: &preconditionFailed
      x-error-codes: [PRECONDITION_FAILED]
      description: "`PRECONDITION_FAILED`: someone has made a change since you read the `ETag` in `If-Match`."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            staleETag: &staleETag
              summary: An old ETag
              value:
                error:
                  code: PRECONDITION_FAILED
                  message: "/If-Match: it has changed since it was read: read it again, and send the new ETag"
                  details:
                    - path: /If-Match
                      message: "it has changed since it was read: read it again, and send the new ETag"
    NotAsExpected:
      <<: *preconditionFailed
      description: >-
        `PRECONDITION_FAILED`: someone has made a change since you read the `ETag` in `If-Match`, or you sent
        `If-None-Match` and something is stored already.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            staleETag: *staleETag
            existsAlready:
              summary: "If-None-Match: *, and it exists"
              value:
                error:
                  code: PRECONDITION_FAILED
                  message: "/If-None-Match: it exists already: read it, and send its ETag as If-Match to change it"
                  details:
                    - path: /If-None-Match
                      message: "it exists already: read it, and send its ETag as If-Match to change it"
    Over64KiB:
      x-error-codes: [PAYLOAD_TOO_LARGE]
      description: "`PAYLOAD_TOO_LARGE`: the body, once unpacked, is over 64 KiB."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            tooLarge:
              summary: Too large
              value:
                error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 65536 bytes }
    Over1MiB:
      x-error-codes: [PAYLOAD_TOO_LARGE]
      description: "`PAYLOAD_TOO_LARGE`: the body, once unpacked, is over 1 MiB."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            tooLarge:
              summary: Too large
              value:
                error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 1048576 bytes }
    Over8MiB:
      x-error-codes: [PAYLOAD_TOO_LARGE]
      description: "`PAYLOAD_TOO_LARGE`: the body, once unpacked, is over 8 MiB."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            tooLarge:
              summary: Too large
              value:
                error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 8388608 bytes }
    UnsupportedMediaType: &unsupportedMediaType
      x-error-codes: [UNSUPPORTED_MEDIA_TYPE]
      description: |
        `UNSUPPORTED_MEDIA_TYPE`: the `Content-Type` is missing or not one that this operation takes, or the
        `Content-Encoding` is not gzip.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            wrongMediaType:
              summary: Sent as text/plain
              value:
                error: { code: UNSUPPORTED_MEDIA_TYPE, message: "send the header Content-Type: application/json" }
    NotJsonOrLines:
      <<: *unsupportedMediaType
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            wrongMediaType:
              summary: Sent as text/plain
              value:
                error:
                  code: UNSUPPORTED_MEDIA_TYPE
                  message: "send the header Content-Type: application/json or application/x-ndjson"
    NotJsonOrYaml:
      <<: *unsupportedMediaType
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            wrongMediaType:
              summary: Sent as text/plain
              value:
                error:
                  code: UNSUPPORTED_MEDIA_TYPE
                  message: "send the header Content-Type: application/json or application/yaml"
    UnsupportedEncoding:
      x-error-codes: [UNSUPPORTED_MEDIA_TYPE]
      description: "`UNSUPPORTED_MEDIA_TYPE`: a body was sent, with a `Content-Encoding` other than gzip."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            brotli:
              summary: A body in Brotli
              value:
                error:
                  code: UNSUPPORTED_MEDIA_TYPE
                  message: 'the Content-Encoding "br" is not accepted: send gzip, or an uncompressed body'
    BadTimestamp: &badTimestamp
      x-error-codes: [TIMESTAMP_IN_FUTURE, TIMESTAMP_WRONG_UNIT]
      description: |
        `TIMESTAMP_IN_FUTURE`: the timestamp is too far ahead of the server's clock, by default over 2 seconds.
        `TIMESTAMP_WRONG_UNIT`: it is a number in the wrong unit, such as seconds.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            timestampInSeconds:
              summary: A timestamp in seconds
              value:
                error:
                  code: TIMESTAMP_WRONG_UNIT
                  message: "/timestamp: looks like epoch seconds: send epoch milliseconds"
                  details: [{ path: /timestamp, message: "looks like epoch seconds: send epoch milliseconds" }]
    BadTimestampInBatch:
      <<: *badTimestamp
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            timestampInSeconds:
              summary: A timestamp in seconds
              value:
                error:
                  code: TIMESTAMP_WRONG_UNIT
                  message: "/0/timestamp: looks like epoch seconds: send epoch milliseconds"
                  details: [{ path: /0/timestamp, message: "looks like epoch seconds: send epoch milliseconds" }]
    WindowTooLong: &windowTooLong
      x-error-codes: [WINDOW_TOO_LONG]
      description: "`WINDOW_TOO_LONG`: the window is longer than the server keeps transactions (its retention)."
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            longWindow:
              summary: A window of 24h
              value:
                error:
                  code: WINDOW_TOO_LONG
                  message: "/window: is longer than the server's retention: ask for at most 1m"
                  details: [{ path: /window, message: "is longer than the server's retention: ask for at most 1m" }]
    LimitWindowTooLong:
      <<: *windowTooLong
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            longLimitWindow:
              summary: A window of 24h
              value:
                error:
                  code: WINDOW_TOO_LONG
                  message: "/limits/0/window: is longer than the server's retention: ask for at most 1m"
                  details:
                    - path: /limits/0/window
                      message: "is longer than the server's retention: ask for at most 1m"
    Unavailable: &unavailable
      x-error-codes: [CAPACITY_EXCEEDED, STORAGE_UNAVAILABLE]
      description: |
        `CAPACITY_EXCEEDED`: the server is at its limit of memory or connections.
        `STORAGE_UNAVAILABLE`: the storage is down, or the server is still loading its data. A write may or may not have
        happened, and a retry with the same `id` is safe.

        A JWT also gets this status while its issuer's signing keys cannot be fetched. Keep the token, and try again.
      headers:
        Retry-After:
          description: The seconds to wait before trying again. If the wait is over a minute, the message has it.
          required: true
          schema: { type: integer, minimum: 1, maximum: 60, examples: [1] }
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            storageDown: &storageDown
              summary: The storage cannot be reached
              value:
                error:
                  code: STORAGE_UNAVAILABLE
                  message: >-
                    the storage cannot be reached: try again shortly, and a write with the same id, which is safe
            tooManyConnections: &tooManyConnections
              summary: Too many connections
              value:
                error: { code: CAPACITY_EXCEEDED, message: "the server has too many connections: try again shortly" }
    NoEvents:
      <<: *unavailable
      description: |
        `CAPACITY_EXCEEDED`: 1,000 readers wait already, or the server is at its limit of memory or connections.
        `STORAGE_UNAVAILABLE`: the storage is down, or the server is still loading its data.

        A JWT also gets this status while its issuer's signing keys cannot be fetched. Keep the token, and try again.
    NoDecision:
      <<: *unavailable
      x-error-codes: [CAPACITY_EXCEEDED, STORAGE_UNAVAILABLE, NO_CONTROLS]
      description: |
        `NO_CONTROLS`: the storage has never held a control or a block, so it may be new or the wrong one. Restore it,
        store a control or a block, or send `[]` to `PUT /controls`.
        `CAPACITY_EXCEEDED`: the server is at its limit of memory or connections.
        `STORAGE_UNAVAILABLE`: the storage is down, or the server is still loading its data. The decision may or may not
        have been made, and a retry with the same `id` is safe.

        A JWT also gets this status while its issuer's signing keys cannot be fetched. Keep the token, and try again.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            newStorage:
              summary: A storage without controls
              value:
                error:
                  code: NO_CONTROLS
                  message: >-
                    this storage has never held a control or a block, so it may be new or the wrong one: restore it, or
                    send your controls to PUT /controls, or [] to decide without any
            storageDown: *storageDown
            tooManyConnections: *tooManyConnections
    Busy:
      <<: *unavailable
      description: |
        `CAPACITY_EXCEEDED`: the server has too many connections.
        `STORAGE_UNAVAILABLE`: the token is a JWT, and its issuer's signing keys cannot be fetched. An outage of the
        storage does not affect this operation.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            tooManyConnections: *tooManyConnections
    Failure:
      x-error-codes: [NOT_FOUND, METHOD_NOT_ALLOWED, REQUEST_TIMEOUT, INTERNAL]
      description: |
        404 `NOT_FOUND`: there is no such path. 405 `METHOD_NOT_ALLOWED`: the path does not take this method.
        408 `REQUEST_TIMEOUT`: the request arrived too slowly. 500 `INTERNAL`: the server failed, and its log says why.
      content:
        application/json:
          schema: { $ref: shared-schemas/statistics/ErrorResponse.yaml }
          examples:
            slowHeaders:
              summary: "408, the request stalled"
              value:
                error: { code: REQUEST_TIMEOUT, message: the request's headers arrived too slowly }
