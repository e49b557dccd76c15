openapi: 3.1.0
info:
  title: realtime-statistic
  version: 0.0.1
  summary: Exact statistics of the latest transactions, in constant time.
  description: |
    Send transactions, and read their sum, average, maximum, minimum and count over the last 60 seconds.

    A window of length W holds exactly the transactions with `now − W < timestamp ≤ now`, to the millisecond,
    in any order of arrival. Amounts are exact decimals from request to response.

    Unknown fields, unknown query parameters and anything given twice are refused by name. Every failure is an
    `ErrorResponse`, and a refused request changes nothing.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
    description: The server that serves this document.
security: []
tags:
  - name: Transactions
    description: Record and forget transactions.
  - name: Statistics
    description: Read the window.
  - name: Operations
    description: Probes for orchestrators and load balancers.

paths:
  /transactions:
    post:
      operationId: recordTransaction
      tags: [Transactions]
      summary: Record a transaction
      description: Counts one transaction at its `timestamp`, or now if it has none.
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
              expired:
                summary: Long ago, so answered with 204
                value: { amount: 12.3, timestamp: 1478192204000 }
      responses:
        "201":
          x-variant: Recorded
          description: Recorded.
        "204":
          x-variant: Expired
          description: Older than the retention, and not recorded.
        "400": { $ref: "#/components/responses/BadRequest" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "422": { $ref: "#/components/responses/BadTimestamp" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteTransactions
      tags: [Transactions]
      summary: Forget everything
      description: Empties the service. Any body is ignored.
      responses:
        "204":
          x-variant: Forgotten
          description: Everything is forgotten.
        "400": { $ref: "#/components/responses/BadRequest" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics:
    get:
      operationId: getStatistics
      tags: [Statistics]
      summary: Read the statistics
      description: |
        The five figures of the window, as JSON numbers written in exact plain decimals. An empty window gives
        five zeros. If your JSON parser reads numbers as floats, use `/statistics/decimal`.
      responses:
        "200":
          x-variant: Ok
          description: The statistics.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/Statistics.yaml
        "400": { $ref: "#/components/responses/BadRequest" }
        default: { $ref: "#/components/responses/Failure" }

  /statistics/decimal:
    get:
      operationId: getDecimalStatistics
      tags: [Statistics]
      summary: Read the statistics, with amounts as strings
      description: The same as `/statistics`, for clients that would read JSON numbers as floats.
      responses:
        "200":
          x-variant: Ok
          description: The statistics.
          content:
            application/json:
              schema:
                $ref: shared-schemas/statistics/DecimalStatistics.yaml
        "400": { $ref: "#/components/responses/BadRequest" }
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
        "400": { $ref: "#/components/responses/BadRequest" }
        default: { $ref: "#/components/responses/Failure" }

  /ready:
    get:
      operationId: getReadiness
      tags: [Operations]
      summary: Can it take traffic?
      description: Answers 200 when transactions can be recorded and read. Use it as a readiness probe.
      security: []
      responses:
        "200":
          x-variant: Ok
          description: Ready.
          content:
            application/json:
              schema:
                $ref: shared-schemas/common/Health.yaml
        "400": { $ref: "#/components/responses/BadRequest" }
        default: { $ref: "#/components/responses/Failure" }

components:
  responses:
    BadRequest:
      description: "`INVALID_JSON`: the body is empty or not JSON. `VALIDATION_ERROR`: the contract does not allow it."
      content:
        application/json:
          schema:
            $ref: shared-schemas/common/ErrorResponse.yaml
          example:
            error:
              code: VALIDATION_ERROR
              message: "/amount: is required"
              details: [{ path: /amount, message: is required }]
    PayloadTooLarge:
      description: "`PAYLOAD_TOO_LARGE`: the body is over this operation's limit."
      content:
        application/json:
          schema:
            $ref: shared-schemas/common/ErrorResponse.yaml
          example:
            error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 65536 bytes }
    UnsupportedMediaType:
      description: "`UNSUPPORTED_MEDIA_TYPE`: the `Content-Type` is missing or not one that this operation takes."
      content:
        application/json:
          schema:
            $ref: shared-schemas/common/ErrorResponse.yaml
          example:
            error: { code: UNSUPPORTED_MEDIA_TYPE, message: "send the header Content-Type: application/json" }
    BadTimestamp:
      description: |
        `TIMESTAMP_IN_FUTURE`: further ahead than clock skew explains.
        `TIMESTAMP_WRONG_UNIT`: close to now only when read in another unit than milliseconds.
      content:
        application/json:
          schema:
            $ref: shared-schemas/common/ErrorResponse.yaml
          example:
            error:
              code: TIMESTAMP_WRONG_UNIT
              message: "/timestamp: looks like epoch seconds: send epoch milliseconds"
              details: [{ path: /timestamp, message: "looks like epoch seconds: send epoch milliseconds" }]
    Failure:
      description: Any other failure, such as 500 `INTERNAL`, whose cause goes to the server's log only.
      content:
        application/json:
          schema:
            $ref: shared-schemas/common/ErrorResponse.yaml
          example:
            error: { code: INTERNAL, message: the server failed; its log has the cause }
