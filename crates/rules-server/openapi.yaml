openapi: 3.1.0
info:
  title: redirect-rules
  version: 0.2.0
  summary: Manages CloudFront redirect and rewrite rules in DynamoDB.
  description: |
    Add redirects and rewrites to a site behind CloudFront. Register a table, then add rules to it, one host at a time.

    - A **target** is a DynamoDB table of rules that you have registered here.
    - A **rule** belongs to one **host**, such as `shop.example.org`. A *redirect* sends the browser to another URL. A
      *rewrite* fetches from another path or origin, and the browser's URL stays the same.
    - The **edge** is the Lambda@Edge function that applies the rules. It caches them for about a minute.

    The ids in the examples are those of the sandbox that `cargo xtask rules-dev` starts. On another server, take an `id`
    from `GET /targets`.

    Lists are whole unless you send `page`. On Lambda, an answer over 6 MB gets 503, so ask for `?page=first` then. A page
    covers at most 1 MB of the table and may be empty, and a host can be on two. Checking, importing into, reordering or
    exporting a host gets 503 beyond 32 MB or 80,000 rules, or after `WORK_SECONDS`, and the message says how to go on.

    An unknown field, or one given twice, gets 400. Every failure has the body
    `{"error": {"code", "message"}}`, with `details` if a field is at fault. Each response below names its codes.
    After a 500 or 502 a write may or may not have happened, so read before you try again. A call to DynamoDB times out after 8 seconds.

    Any body may be sent with `Content-Encoding: gzip`. Size limits apply to the unpacked bytes.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: /
    description: The server that serves this document.
security: [{ cognito: [editor] }, {}]
tags:
  - name: Targets
    description: The tables that hold rules.
  - name: Hosts
    description: Add a site to a table, or delete it whole.
  - name: Rules
    description: Redirects and rewrites, by host.
  - name: Imports
    description: Many redirects at once.
  - name: Exports
    description: Redirects for a spreadsheet.
  - name: Checks
    description: What the rules will do at the edge.
  - name: Sessions
    description: Signing in through Cognito.
  - name: Operations
    description: Probes, and the deployment's settings.

paths:
  /targets:
    get:
      operationId: listTargets
      tags: [Targets]
      security: [{ cognito: [viewer] }, {}]
      summary: List the targets
      description: Every registered table.
      responses:
        "200":
          x-variant: Ok
          description: The targets.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Targets.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: registerTarget
      tags: [Targets]
      security: [{ cognito: [editor] }, {}]
      summary: Register a table
      description: |
        The table must exist, or the answer is 400. A table that the service may not access yet is registered all the
        same, and its rules answer 502 until you grant access. Each table can be registered once, by account, region and name.
        A target without a role counts as in an account of its own.
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/TargetInput.yaml
            example: { name: Blog, region: eu-west-1, tableName: blog-rules }
      responses:
        "201":
          x-variant: Created
          description: The target.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Target.yaml
        "400": { $ref: "#/components/responses/BadTarget" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "409": { $ref: "#/components/responses/TargetExists" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{id}:
    get:
      operationId: getTarget
      tags: [Targets]
      security: [{ cognito: [viewer] }, {}]
      summary: Read a target
      description: Returns what was registered. It does not check that the table still exists.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          x-variant: Ok
          description: The target.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Target.yaml
        "400": { $ref: "#/components/responses/BadPath" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/TargetNotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceTarget
      tags: [Targets]
      security: [{ cognito: [editor] }, {}]
      summary: Change a target
      description: A new region, table or role is checked as it is when you register one. Rules stay in the old table.
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/TargetInput.yaml
            example: { name: Outlet store, region: eu-west-1, tableName: outlet-rules }
      responses:
        "200":
          x-variant: Ok
          description: The target.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Target.yaml
        "400": { $ref: "#/components/responses/BadTarget" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/TargetNotFound" }
        "409": { $ref: "#/components/responses/TargetExists" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteTarget
      tags: [Targets]
      security: [{ cognito: [editor] }, {}]
      summary: Forget a target
      description: Its table and rules stay as they are.
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "204":
          x-variant: Deleted
          description: Forgotten.
        "400": { $ref: "#/components/responses/BadPath" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/TargetNotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts:
    get:
      operationId: listHosts
      tags: [Rules]
      security: [{ cognito: [viewer] }, {}]
      summary: List the hosts
      description: |
        Every host in the target's table, with its number of rules. This reads the whole table. With `page`, a host can
        be on two pages, so add up its counts.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/page"
      responses:
        "200":
          x-variant: Ok
          description: The hosts.
          headers:
            Next-Page: { $ref: "#/components/headers/Next-Page" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/HostSummaries.yaml
        "400": { $ref: "#/components/responses/BadPage" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: addHost
      tags: [Hosts]
      security: [{ cognito: [editor] }, {}]
      summary: Add a host
      description: Lists a host that has no rules yet. Adding a rule does not need this.
      parameters:
        - $ref: "#/components/parameters/targetId"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/HostInput.yaml
            example: { host: blog.example.org }
      responses:
        "201":
          x-variant: Created
          description: The host.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/HostSummary.yaml
              example: { host: blog.example.org, redirects: 0, rewrites: 0 }
        "400": { $ref: "#/components/responses/BadNewHost" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "409": { $ref: "#/components/responses/HostExists" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}:
    delete:
      operationId: deleteHost
      tags: [Hosts]
      security: [{ cognito: [editor] }, {}]
      summary: Delete a host and all its rules
      description: This is not atomic, and deletes the last rule first. After a 502 or 503 some rules are left, so send it again.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/hostToDelete"
      responses:
        "204":
          x-variant: Deleted
          description: Deleted.
        "400": { $ref: "#/components/responses/BadHost" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/HostNotFound" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/rules:
    get:
      operationId: listRules
      tags: [Rules]
      security: [{ cognito: [viewer] }, {}]
      summary: List a host's rules
      description: |
        Redirects first, then rewrites, each by priority. An unknown host gives an empty list. You can send each rule back
        as it is: to its own path with `PUT`, or with `POST` if it has been deleted.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/page"
      responses:
        "200":
          x-variant: Ok
          description: The rules.
          headers:
            Next-Page: { $ref: "#/components/headers/Next-Page" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rules.yaml
              example:
                - &winter
                  pk: shop.example.org
                  sk: "REDIRECT#00100"
                  type: erMatchRule
                  statusCode: 301
                  redirectURL: /sale
                  matches: [{ matchType: path, matchOperator: equals, matchValue: /winter }]
                - { <<: *winter, sk: "REDIRECT#00110", matches: [{ matchType: path, matchOperator: equals, matchValue: /spring }] }
        "400": { $ref: "#/components/responses/BadHost" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createRule
      tags: [Rules]
      security: [{ cognito: [editor] }, {}]
      summary: Add a rule
      description: |
        `type` is `erMatchRule` for a redirect, or `frMatchRule` for a rewrite. A rule applies if all of its `matches` hold.

        - **Priority.** The edge tries a host's rules from the lowest `priority` up, and the first that applies wins. So
          give `/shop/sale` a lower number than `/shop/*`, and leave gaps for later rules. No two rules of one host and
          type share a number. The response's `sk` has it, and addresses the rule from then on.
        - **Wildcards.** In a `matchValue`, `*` stands for any text, even with `/`, but captures nothing. To carry a part of
          the path over, use the operator `regex` with `^/blog/(.*)$`, and redirect to `/news/$1`. `:splat` works only in
          imported files.

        A rewrite that would make CloudFront answer 502 gets 400, here and in a `PUT`. One that is stored already can
        still be read, toggled, reordered and deleted. Any other mistake is stored, and shows among the findings.

        | A rewrite's | Is refused if |
        | --- | --- |
        | `pathAndQS` | It is not empty and starts with none of `/`, `?` and `$1`, its query has a `#`, or it has 8,192 characters |
        | `readTimeout` | It is below 4 seconds |
        | `domainName` | It is an IP address, has no dot or is no valid host name. For S3, also with capitals or over 128 characters. |
        | `customHeaders` | CloudFront forbids one, such as `host`, `cookie`, `cache-control`, `x-amz-*` or `x-edge-*` |
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/RuleInput.yaml
            examples:
              redirect: { $ref: "#/components/examples/redirect" }
              rewrite: { $ref: "#/components/examples/rewrite" }
      responses:
        "201":
          x-variant: Created
          description: The rule, as it is stored.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rule.yaml
              example: &stored
                pk: shop.example.org
                sk: "REDIRECT#00200"
                type: erMatchRule
                statusCode: 301
                redirectURL: /sale
                matches: [{ matchType: path, matchOperator: equals, matchValue: /summer }]
        "400": { $ref: "#/components/responses/BadNewRule" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "409": { $ref: "#/components/responses/RuleExists" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/rules/{sk}:
    get:
      operationId: getRule
      tags: [Rules]
      security: [{ cognito: [viewer] }, {}]
      summary: Read a rule
      description: |
        To change it only if nobody else has meanwhile, send the response's `ETag` as `If-Match` with your change.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/sk"
      responses:
        "200":
          x-variant: Ok
          description: The rule, as it is stored.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rule.yaml
              example: *stored
        "400": { $ref: "#/components/responses/BadRuleKey" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/RuleNotFound" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: replaceRule
      tags: [Rules]
      security: [{ cognito: [editor] }, {}]
      summary: Replace or move a rule
      description: |
        To edit a rule, send back what `GET` returned, with your changes. Without `priority`, the rule keeps its own.

        Another `priority` or `type` moves the rule, and the response has its new `sk`. If that place is taken, nothing
        changes. `pk` and `sk` in the body never move a rule: they must match the path. This never creates a rule.
        A move is atomic, though a list that is read meanwhile may show the rule twice, or not at all.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/sk"
        - $ref: "#/components/parameters/ifMatch"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/RuleInput.yaml
            examples:
              edited:
                summary: Another destination, at the same priority
                value:
                  type: erMatchRule
                  statusCode: 302
                  redirectURL: /clearance
                  matches: [{ matchType: path, matchOperator: equals, matchValue: /summer }]
              asRead:
                summary: What GET returned, sent back
                value: *stored
      responses:
        "200":
          x-variant: Ok
          description: The rule, as it is stored.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rule.yaml
              example: *stored
        "400": { $ref: "#/components/responses/BadReplacement" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/RuleNotFound" }
        "409": { $ref: "#/components/responses/RuleExists" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: toggleRule
      tags: [Rules]
      security: [{ cognito: [editor] }, {}]
      summary: Turn a rule off or on
      description: The rule keeps its place and its other fields.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/sk"
        - $ref: "#/components/parameters/ifMatch"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/Toggle.yaml
            example: { disabled: true }
      responses:
        "200":
          x-variant: Ok
          description: The rule, as it is stored.
          headers:
            ETag: { $ref: "#/components/headers/ETag" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rule.yaml
              example: { <<: *stored, disabled: true }
        "400": { $ref: "#/components/responses/BadToggle" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/RuleNotFound" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteRule
      tags: [Rules]
      security: [{ cognito: [editor] }, {}]
      summary: Delete a rule
      description: The edge may go on using it for about a minute.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/sk"
        - $ref: "#/components/parameters/ifMatch"
      responses:
        "204":
          x-variant: Deleted
          description: Deleted.
        "400": { $ref: "#/components/responses/BadRuleKey" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/RuleNotFound" }
        "412": { $ref: "#/components/responses/PreconditionFailed" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/rules/reorder:
    post:
      operationId: reorderRules
      tags: [Rules]
      security: [{ cognito: [editor] }, {}]
      summary: Reorder the rules of one type
      description: |
        The rules swap their priorities, so the same `sk`s are in use before and after. All of them move, or none. One
        call can move at most 100 rules, of 2 MB in all. To move one rule a long way, give it a free priority instead.

        It gets 409 unless it names exactly the stored rules, or if one changes meanwhile. It cannot notice someone else's
        earlier reorder, which leaves the same keys.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
      requestBody:
        required: true
        x-max-bytes: 4194304
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/RuleOrder.yaml
            example: { type: erMatchRule, order: ["REDIRECT#00110", "REDIRECT#00100"] }
      responses:
        "200":
          x-variant: Ok
          description: The rules of this type, in their new order and with their new `sk`s.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Rules.yaml
              example:
                - { <<: *winter, matches: [{ matchType: path, matchOperator: equals, matchValue: /spring }] }
                - { <<: *winter, sk: "REDIRECT#00110" }
        "400": { $ref: "#/components/responses/BadOrder" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "409": { $ref: "#/components/responses/RulesChanged" }
        "413": { $ref: "#/components/responses/Over4MiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/rules/import:
    post:
      operationId: importRules
      tags: [Imports]
      security: [{ cognito: [editor] }, {}]
      x-raw-body: true
      summary: Import redirects from a file
      description: |
        Send a spreadsheet's CSV as `text/csv`, or a Netlify `_redirects` file as `text/plain`, with up to 10,000 rules.
        Try it with `dryRun` first. With curl, use `--data-binary`, because `-d` drops a file's line breaks.

        **Lines**
        - A source is a path, or a whole URL on this host. It gets its missing `/` and is percent-encoded. It may have 20
          wildcards: `*` goes to `:splat` in the target, and `:name` stands for one segment.
        - A target starts with `/`, `http://` or `https://`. If it starts with `/` and a wildcard, the rule drops that
          wildcard's leading slashes, so no URL can send a visitor to another host. In `/:splat/edit` it must match something.
        - A line is rejected for another host, a fragment, a regex, `{name}`, a status other than 301 or 302, a loop, a
          second target for its source, or garbled letters. The answer is still 200, but nothing is written without
          `skipRejected`.
        - A line that repeats an earlier one or a stored rule, even a disabled one, counts as unchanged.

        **Writing**
        - New rules follow the stored ones, in the file's order. Their priorities rise by 10 where the rest then fits up to
          80000, and otherwise by 1. No stored rule is changed.
        - The edge reads 1 MB of a host's redirects, which is about 6,000 imported rules. Later ones get the finding
          `BEYOND_EDGE_PAGE`.
        - It is not atomic, but no rule is created twice. After a 502 or 503, send the same file again to finish. For that
          the host keeps an item with the `sk` `HOST`, which the edge ignores and which keeps the host listed.
        - A file gets 400 beyond 16,384 columns, or if its loops cannot be checked in about 2 s, among 8 MB of the host's
          match values with up to 4 MB of regexes. Import it in parts.

        **CSV**
        - It has a source, a target and a status (301 if empty), separated by `,`, `;`, a tab or `|`. A header may give other
          names (`from`, `Old URL`; `to`, `destination`), another order and more columns. The yes-or-no columns `keep query`
          and `case sensitive` default to no. Empty rows, titles above the header and lines that start with `# ` are skipped.
        - The status is `302`, `Temporary (302)`, `temp` or the like, under `status`, `code`, `type` or `redirect type`, or
          yes or no under `permanent` or `temporary`. A row is rejected if these disagree, if it seems to have a status
          under an unknown name or an address in a column without one, or if a column such as `regex` asks for another way
          to match.
        - A row becomes a disabled rule if its status is `disabled`, `inactive` or `off`, or if a column `enabled`, `active`
          or `disabled` says so. The export of WordPress's Redirection plugin reads as it is, but lacks its conditions.
        - The encoding is that of the byte order mark, else the request's `charset`, else UTF-8. Other text and workbooks
          get 400: save them as "CSV UTF-8".

        **`_redirects`**
        - Rules tell case apart, match with and without a final slash, and keep the query unless the line has a query or a
          fragment. `!` changes nothing. Conditions and several query parameters are rejected.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - name: dryRun
          in: query
          required: false
          description: 'Write nothing, and say what would happen. The answer has `"dryRun": true`.'
          schema: { type: boolean, default: false, x-hint: send true or false }
        - name: skipRejected
          in: query
          required: false
          description: Write the other lines even if some are rejected.
          schema: { type: boolean, default: false, x-hint: send true or false }
      requestBody:
        required: true
        # Lambda takes 6 MB, and the gateway may turn three bytes into four.
        x-max-bytes: 4194304
        content:
          text/csv:
            schema: { type: string, description: "CSV, as a spreadsheet saves it." }
            example: |
              source,target,status
              /old-shoes,/shoes,301
              /boots,/old-shoes,302
          text/plain:
            schema: { type: string, description: "One redirect per line, with spaces between its parts." }
            example: |
              /blog/*  /news/:splat  301
              /team    /about
      responses:
        "200":
          x-variant: Ok
          description: The result. Look at `rejected`.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/ImportResult.yaml
              example:
                created: 2
                unchanged: 0
                rejected: []
                findings:
                  - &chain
                    code: CHAIN
                    sk: "REDIRECT#00130"
                    otherSk: "REDIRECT#00120"
                    message: "`https://shop.example.org/boots` takes 2 redirects: send it straight to `https://shop.example.org/shoes`"
        "400": { $ref: "#/components/responses/BadFile" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsEditor" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "413": { $ref: "#/components/responses/Over4MiB" }
        "415": { $ref: "#/components/responses/NotAFile" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/rules/export:
    get:
      operationId: exportRules
      tags: [Exports]
      security: [{ cognito: [viewer] }, {}]
      summary: Export redirects as CSV
      description: |
        The redirects that CSV can express, in a file that can be imported. `Omitted-Rules` counts the other rules,
        and comments at the file's end name the first 1,000. Copy those by hand, or a later, wider rule takes over their URLs.
        They are rewrites, disabled rules, conditions other than one path, regexes beyond `*` and `:name`, what an import
        would reject, and addresses with `;=`, `;+`, `;-` or `;@`, which a spreadsheet could take for a formula.

        A file has at most 10,000 rules and 4 MB. If there are more, the answer has the header `Next-Page`.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/rest"
      responses:
        "200":
          x-variant: Ok
          x-csv: true
          description: The file.
          headers:
            Content-Disposition:
              description: A file name, made of the host's.
              required: true
              schema: { type: string, examples: ['attachment; filename="shop.example.org.csv"'] }
            Omitted-Rules:
              description: How many rules the file lacks because CSV cannot express them, such as rewrites.
              required: true
              schema: { type: integer, minimum: 0, examples: [1] }
            Next-Page: { $ref: "#/components/headers/Next-Page" }
          content:
            text/csv:
              schema: { type: string, description: "A header line, then one redirect per line." }
              example: "\
                source,target,status,keep query,case sensitive\r\n\
                /spring,/sale,301,no,no\r\n\
                /winter,/sale,301,no,no\r\n\
                /old-shoes,/shoes,301,no,no\r\n\
                /boots,/old-shoes,302,no,no\r\n\
                /blog/*,/news/:splat,301,yes,yes\r\n\
                /blog,/news/,301,yes,yes\r\n\
                /team,/about,301,yes,yes\r\n\
                /team/,/about,301,yes,yes\r\n\
                # omitted: REWRITE#00200\r\n"
        "400": { $ref: "#/components/responses/BadHost" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/findings:
    get:
      operationId: listFindings
      tags: [Checks]
      security: [{ cognito: [viewer] }, {}]
      summary: Find rules that do not do what they seem to
      description: |
        Only what is certain, or shown by a URL that a trace confirms. So an empty list is no proof: a loop that only a few
        of a wildcard's URLs take can be missed. Each message says what to change, and names any `headers` and `country`
        that the trace needs. Loops are followed through the 8 other hosts that the redirects name most, or fewer once
        those have 1 MB of regexes.

        An answer covers about 2 s of work, 1 MB of regexes or 4 MB, in which 10,000 ordinary rules fit. If that is not all,
        it has the header `Next-Page`.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
        - $ref: "#/components/parameters/rest"
      responses:
        "200":
          x-variant: Ok
          description: The findings.
          headers:
            Next-Page: { $ref: "#/components/headers/Next-Page" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Findings.yaml
              example: [*chain]
        "400": { $ref: "#/components/responses/BadHost" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /targets/{targetId}/hosts/{host}/trace:
    post:
      operationId: traceRequest
      tags: [Checks]
      security: [{ cognito: [viewer] }, {}]
      summary: See what the edge does with a URL
      description: |
        It follows redirects for as long as they stay on this target's hosts. It writes nothing, and sends no request to
        the URL. The answer is that of the latest edge function, and `notes` says where an earlier one would differ.

        - A draft on a priority that is taken replaces the stored rule of its type, for this trace.
        - Redirects that end in a rewrite are a `redirect`. A `loop` is a URL that comes again, over 20 redirects, or a URL
          that grows past 8,192 bytes.
        - The protocol is always `https`, as CloudFront hides the real one. A cookie condition sees the whole `Cookie` line.
          A redirect by country is assumed to run before a rewrite.
        - Matching has about half a second. A rule that needs too much of that counts as no match, and the answer has
          `gaveUp` and a note that names the rule.
      parameters:
        - $ref: "#/components/parameters/targetId"
        - $ref: "#/components/parameters/host"
      requestBody:
        required: true
        x-max-bytes: 4194304
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/TraceInput.yaml
            examples:
              stored:
                summary: A path, against the stored rules
                value: { url: /boots }
              draft:
                summary: A visitor from Germany, with a rule that is not stored yet
                value:
                  url: "https://shop.example.org/offers?size=38"
                  country: DE
                  headers: { Accept-Language: de }
                  draft:
                    - type: erMatchRule
                      priority: 50
                      statusCode: 302
                      redirectURL: /de/angebote
                      useIncomingQueryString: true
                      matches:
                        - { matchType: path, matchOperator: equals, matchValue: /offers }
                        - { matchType: country, matchOperator: equals, matchValue: DE AT }
      responses:
        "200":
          x-variant: Ok
          description: The trace.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Trace.yaml
              example:
                outcome: redirect
                finalUrl: "https://shop.example.org/shoes"
                steps:
                  - { url: "https://shop.example.org/boots", sk: "REDIRECT#00130", statusCode: 302, location: /old-shoes }
                  - { url: "https://shop.example.org/old-shoes", sk: "REDIRECT#00120", statusCode: 301, location: /shoes }
        "400": { $ref: "#/components/responses/BadTrace" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "404": { $ref: "#/components/responses/UnknownTarget" }
        "413": { $ref: "#/components/responses/Over4MiB" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "502": { $ref: "#/components/responses/TargetUnreachable" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /auth/session:
    post:
      operationId: startSession
      tags: [Sessions]
      security: []
      summary: Sign in
      description: Trades the code from Cognito's sign-in page for tokens.
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/SessionInput.yaml
            example: { code: 5e7c0a52-1d3b-4f69-8a27-c94b6e10d3f8, redirectUri: "https://console.example.org/" }
      responses:
        "200":
          x-variant: Ok
          description: The tokens.
          headers:
            Set-Cookie: { $ref: "#/components/headers/Set-Cookie" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Session.yaml
        "400": { $ref: "#/components/responses/BadSignIn" }
        "401": { $ref: "#/components/responses/CodeRefused" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /auth/refresh:
    post:
      operationId: refreshSession
      tags: [Sessions]
      security: []
      summary: Renew the tokens
      description: It needs the cookie that signing in set.
      parameters:
        - $ref: "#/components/parameters/refreshToken"
      responses:
        "200":
          x-variant: Ok
          description: The tokens.
          headers:
            Set-Cookie: { $ref: "#/components/headers/Set-Cookie" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Session.yaml
        "400": { $ref: "#/components/responses/BadRefresh" }
        "401": { $ref: "#/components/responses/NoSession" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /auth/logout:
    post:
      operationId: endSession
      tags: [Sessions]
      security: []
      summary: Sign out
      description: Revokes the refresh token and clears its cookie.
      parameters:
        - $ref: "#/components/parameters/refreshToken"
      requestBody:
        required: true
        x-max-bytes: 65536
        content:
          application/json:
            schema:
              $ref: ../../shared-schemas/rules/LogoutInput.yaml
            example: { returnTo: "https://console.example.org/" }
      responses:
        "200":
          x-variant: Ok
          description: Where to go next.
          headers:
            Set-Cookie: { $ref: "#/components/headers/Set-Cookie" }
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Logout.yaml
        "400": { $ref: "#/components/responses/BadSignOut" }
        "413": { $ref: "#/components/responses/PayloadTooLarge" }
        "415": { $ref: "#/components/responses/UnsupportedMediaType" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /meta:
    get:
      operationId: getMeta
      tags: [Operations]
      security: [{ cognito: [viewer] }, {}]
      summary: What does this deployment accept?
      description: The console fills its form for a new target from this.
      responses:
        "200":
          x-variant: Ok
          description: The regions.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/rules/Meta.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/NeedsViewer" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Failure" }

  /health:
    get:
      operationId: getHealth
      tags: [Operations]
      security: []
      summary: Is the process alive?
      description: Answers whenever the process is running. It does not check DynamoDB or Cognito.
      responses:
        "200":
          x-variant: Ok
          description: Alive.
          content:
            application/json:
              schema:
                $ref: ../../shared-schemas/common/Health.yaml
        "400": { $ref: "#/components/responses/BadQuery" }
        "503": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

components:
  securitySchemes:
    cognito:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: |
        A Cognito access token. The group `viewer` may read, and `editor` may also write. A server started with
        `--no-auth` needs none.

  parameters:
    id:
      name: id
      in: path
      required: true
      description: The target's `id`, which `POST /targets` returns and `GET /targets` lists.
      # Another target than that of the rules, because the last operation with this parameter deletes it.
      example: 7c3e91a4-0d5b-4e26-b8f1-52a6c9d04e73
      schema:
        $ref: ../../shared-schemas/rules/TargetId.yaml
    targetId:
      name: targetId
      in: path
      required: true
      description: The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
      example: 0b9d6c1e-52f7-4a38-9c44-7e1a5d2f8b60
      schema:
        $ref: ../../shared-schemas/rules/TargetId.yaml
    host:
      name: host
      in: path
      required: true
      description: The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
      example: shop.example.org
      schema:
        $ref: ../../shared-schemas/rules/Host.yaml
    hostToDelete:
      name: host
      in: path
      required: true
      description: The site whose rules to delete.
      # Not the host of the other examples, which need its rules.
      example: blog.example.org
      schema:
        $ref: ../../shared-schemas/rules/Host.yaml
    page:
      name: page
      in: query
      required: false
      description: |
        For a list that is too long for one answer: send `first`, then each answer's `Next-Page` until there is none. A
        page covers at most 1 MB of the table, and may be empty.
      schema: &page
        x-hint: send first, or the header Next-Page of the last answer
        type: string
        pattern: "^[A-Za-z0-9_-]+$"
        maxLength: 4200
    rest:
      name: page
      in: query
      required: false
      description: The last answer's `Next-Page`, to get the rest.
      schema: *page
    sk:
      name: sk
      in: path
      required: true
      description: |
        The rule's `sk` (DynamoDB's sort key), as the list of rules shows it: `REDIRECT#` or `REWRITE#`, then the
        priority in five digits. In a URL, write `#` as `%23`. Swagger UI does that for you.
      example: "REDIRECT#00200"
      schema:
        $ref: ../../shared-schemas/rules/RuleKey.yaml
    ifMatch:
      name: If-Match
      in: header
      required: false
      description: Write only if the rule still has this `ETag`.
      schema: { type: string, maxLength: 1000 }
    refreshToken:
      name: refresh_token
      in: cookie
      required: false
      description: Set by signing in. The browser sends it by itself.
      schema: { type: string, maxLength: 8192 }

  headers:
    ETag:
      description: Changes whenever the rule does.
      required: true
      schema: { type: string, examples: ['"9c1185a5c5e9fc54612808977ee8f548"'] }
    Next-Page:
      description: The `page` to ask for next. It is absent on the last one.
      required: false
      schema: { type: string, examples: [UkVESVJFQ1QjMDQwMDA] }
    Set-Cookie:
      description: The refresh token's cookie, if it changes. It is HttpOnly, Secure and SameSite=Strict.
      required: false
      schema: { type: string, examples: ["refresh_token=abc; Max-Age=2592000; Path=/; HttpOnly; Secure; SameSite=Strict"] }

  examples:
    redirect:
      summary: A redirect
      value:
        type: erMatchRule
        priority: 200
        statusCode: 301
        redirectURL: /sale
        matches: [{ matchType: path, matchOperator: equals, matchValue: /summer }]
    rewrite:
      summary: A rewrite
      value:
        type: frMatchRule
        priority: 200
        forwardSettings: { pathAndQS: /index.html }
        matches: [{ matchType: path, matchOperator: regex, matchValue: ^/app/ }]

  # A test provokes every example below on every operation that shows it, and knows each by its name.
  responses:
    BadQuery:
      x-error-codes: [VALIDATION_ERROR]
      description: "`VALIDATION_ERROR`: this operation takes no query parameter."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            unknownParameter: &unknownParameter
              summary: A query parameter that it does not have
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/page: is unknown: leave it out"
                  details: [{ path: /page, message: "is unknown: leave it out" }]
    BadPath: &badPath
      x-error-codes: [BAD_REQUEST, VALIDATION_ERROR]
      description: >-
        `BAD_REQUEST`: a part of the path is malformed. `VALIDATION_ERROR`: a query parameter or header is wrong.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            unknownParameter: *unknownParameter
    BadPage:
      <<: *badPath
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            pageWithSpace:
              summary: A page that no answer gave
              value:
                error:
                  code: VALIDATION_ERROR
                  message: '/page: "page 2" is not accepted: send first, or the header Next-Page of the last answer'
                  details:
                    - path: /page
                      message: '"page 2" is not accepted: send first, or the header Next-Page of the last answer'
    BadHost:
      <<: *badPath
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            hostWithPort: &hostWithPort
              summary: A host with a port
              value:
                error:
                  code: BAD_REQUEST
                  message: >-
                    /host: "shop.example.org:443" is not accepted: send a host name such as shop.example.org, in
                    ASCII, without a scheme, port or final dot
                  details:
                    - path: /host
                      message: >-
                        "shop.example.org:443" is not accepted: send a host name such as shop.example.org, in ASCII,
                        without a scheme, port or final dot
    BadRuleKey:
      <<: *badPath
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            priorityAsKey:
              summary: A priority in place of the sk
              value:
                error:
                  code: BAD_REQUEST
                  message: >-
                    /sk: "200" is not accepted: send a key such as REDIRECT#00100 or REWRITE#00100; in a URL, # is %23
                  details:
                    - path: /sk
                      message: >-
                        "200" is not accepted: send a key such as REDIRECT#00100 or REWRITE#00100; in a URL, # is %23
            hostWithPort: *hostWithPort
    BadTarget: &badTarget
      x-error-codes: [BAD_REQUEST, INVALID_JSON, VALIDATION_ERROR]
      description: |
        `BAD_REQUEST`: a part of the path is malformed.
        `INVALID_JSON`: the body is not JSON. `VALIDATION_ERROR`: a field or parameter is wrong, and `details` says which.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noSuchTable:
              summary: A table that does not exist
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/tableName: is no table in eu-west-1: check its spelling, its case and the region"
                  details:
                    - path: /tableName
                      message: "is no table in eu-west-1: check its spelling, its case and the region"
            notJson: &notJson
              summary: The body is cut short
              value:
                error:
                  code: INVALID_JSON
                  message: "the body is not JSON: EOF while parsing an object at line 1 column 1"
    BadNewRule:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No priority
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/priority: is required"
                  details: [{ path: /priority, message: is required }]
            notJson: *notJson
    BadReplacement:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            otherKey:
              summary: An sk that is not the path's
              value:
                error:
                  code: VALIDATION_ERROR
                  message: >-
                    /sk: is the server's to set: leave it out, or send REDIRECT#00200. To move the rule, send priority
                  details:
                    - path: /sk
                      message: >-
                        is the server's to set: leave it out, or send REDIRECT#00200. To move the rule, send priority
            notJson: *notJson
    BadToggle:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No disabled
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/disabled: is required"
                  details: [{ path: /disabled, message: is required }]
            notJson: *notJson
    BadNewHost:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No host
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/host: is required"
                  details: [{ path: /host, message: is required }]
            notJson: *notJson
    BadOrder:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No order
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/order: is required"
                  details: [{ path: /order, message: is required }]
            notJson: *notJson
    BadTrace:
      <<: *badTarget
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No url
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/url: is required"
                  details: [{ path: /url, message: is required }]
            notJson: *notJson
    BadFile:
      x-error-codes: [BAD_REQUEST, VALIDATION_ERROR]
      description: |
        `BAD_REQUEST`: a part of the path is malformed, or the body's gzip is. `VALIDATION_ERROR`: a query parameter is
        wrong, or the file as a whole cannot be read.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            emptyFile:
              summary: An empty file
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "the body: the file is empty"
                  details: [{ path: "", message: the file is empty }]
            hostWithPort: *hostWithPort
    BadSignIn: &badSignIn
      x-error-codes: [BAD_REQUEST, INVALID_JSON, VALIDATION_ERROR]
      description: |
        `BAD_REQUEST`: the server runs with `--no-auth`.
        `INVALID_JSON`: the body is not JSON. `VALIDATION_ERROR`: a field or parameter is wrong, and `details` says which.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No code
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/code: is required"
                  details: [{ path: /code, message: is required }]
            noAuth: &noAuth
              summary: A server without Cognito
              value:
                error: { code: BAD_REQUEST, message: "this server runs with --no-auth, so it has no sessions" }
    BadSignOut:
      <<: *badSignIn
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            missingField:
              summary: No returnTo
              value:
                error:
                  code: VALIDATION_ERROR
                  message: "/returnTo: is required"
                  details: [{ path: /returnTo, message: is required }]
            noAuth: *noAuth
    BadRefresh:
      x-error-codes: [BAD_REQUEST, VALIDATION_ERROR]
      description: >-
        `BAD_REQUEST`: the server runs with `--no-auth`. `VALIDATION_ERROR`: a query parameter or the cookie is wrong.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noAuth: *noAuth
    Unauthorized:
      x-error-codes: [UNAUTHORIZED]
      description: "`UNAUTHORIZED`: the token is missing, expired or not valid."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noToken:
              summary: No token
              value:
                error: { code: UNAUTHORIZED, message: "send the header Authorization: Bearer <token>" }
    CodeRefused:
      x-error-codes: [UNAUTHORIZED]
      description: "`UNAUTHORIZED`: Cognito does not accept the code."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            usedCode:
              summary: A code that was used before
              value:
                error:
                  code: UNAUTHORIZED
                  message: >-
                    the code is used or expired, or was given for another redirectUri or codeVerifier: sign in again
    NoSession:
      x-error-codes: [UNAUTHORIZED]
      description: "`UNAUTHORIZED`: the cookie is missing, or its session has ended."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noCookie:
              summary: No cookie
              value:
                error: { code: UNAUTHORIZED, message: "there is no session, or it has ended: sign in again" }
    NeedsViewer:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the user is in neither of the groups `viewer` and `editor`."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role viewer, which the token does not grant" }
    NeedsEditor:
      x-error-codes: [FORBIDDEN]
      description: "`FORBIDDEN`: the user is not in the group `editor`."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            weakToken:
              summary: A token without the role
              value:
                error: { code: FORBIDDEN, message: "this needs the role editor, which the token does not grant" }
    TargetNotFound:
      x-error-codes: [NOT_FOUND]
      description: "`NOT_FOUND`: no target has this id."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noSuchTarget:
              summary: An unknown target
              value:
                error: { code: NOT_FOUND, message: "there is no such target: GET /targets lists them" }
    UnknownTarget:
      x-error-codes: [UNKNOWN_TARGET]
      description: "`UNKNOWN_TARGET`: no target has this id."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noSuchTarget: &noSuchTarget
              summary: An unknown target
              value:
                error: { code: UNKNOWN_TARGET, message: "there is no such target: GET /targets lists them" }
    RuleNotFound:
      x-error-codes: [NOT_FOUND, UNKNOWN_TARGET]
      description: "`NOT_FOUND`: the host has no rule with this `sk`. `UNKNOWN_TARGET`: no target has this id."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noSuchRule:
              summary: An unknown rule
              value:
                error: { code: NOT_FOUND, message: there is no such rule }
            noSuchTarget: *noSuchTarget
    HostNotFound:
      x-error-codes: [NOT_FOUND, UNKNOWN_TARGET]
      description: "`NOT_FOUND`: the table has nothing for this host. `UNKNOWN_TARGET`: no target has this id."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            noSuchHost:
              summary: An unknown host
              value:
                error: { code: NOT_FOUND, message: there is no such host }
            noSuchTarget: *noSuchTarget
    HostExists:
      x-error-codes: [HOST_EXISTS]
      description: "`HOST_EXISTS`: the host was added before, or has rules."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            hostTaken:
              summary: A host that has rules
              value:
                error:
                  code: HOST_EXISTS
                  message: "/host: is in this target already"
                  details: [{ path: /host, message: is in this target already }]
    RulesChanged:
      x-error-codes: [RULES_CHANGED]
      description: "`RULES_CHANGED`: the order lacks a rule or names one that is gone, or a rule changed meanwhile."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            ruleLeftOut:
              summary: An order that lacks a rule
              value:
                error:
                  code: RULES_CHANGED
                  message: "the order does not name exactly the host's rules of this type: read them again"
    TargetExists:
      x-error-codes: [TARGET_EXISTS]
      description: "`TARGET_EXISTS`: another target has this table."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            tableTaken:
              summary: A table that is registered already
              value:
                error:
                  code: TARGET_EXISTS
                  message: "/tableName: is registered already, in this region and account"
                  details: [{ path: /tableName, message: "is registered already, in this region and account" }]
    RuleExists:
      x-error-codes: [RULE_EXISTS]
      description: "`RULE_EXISTS`: the host has another rule of this type with this priority."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            priorityTaken:
              summary: A priority that is taken
              value:
                error:
                  code: RULE_EXISTS
                  message: "/priority: is taken by another rule of this kind"
                  details: [{ path: /priority, message: is taken by another rule of this kind }]
    PreconditionFailed:
      x-error-codes: [PRECONDITION_FAILED]
      description: "`PRECONDITION_FAILED`: the rule has changed since you read the `ETag` in `If-Match`."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            staleETag:
              summary: An old ETag
              value:
                error: { code: PRECONDITION_FAILED, message: "the rule has changed: read it again" }
    PayloadTooLarge:
      x-error-codes: [PAYLOAD_TOO_LARGE]
      description: "`PAYLOAD_TOO_LARGE`: the body, once unpacked, is over 64 KiB."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            tooLarge:
              summary: Too large
              value:
                error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 65536 bytes }
    Over4MiB:
      x-error-codes: [PAYLOAD_TOO_LARGE]
      description: "`PAYLOAD_TOO_LARGE`: the body, once unpacked, is over 4 MiB."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            tooLarge:
              summary: Too large
              value:
                error: { code: PAYLOAD_TOO_LARGE, message: the body must be at most 4194304 bytes }
    NotAFile:
      x-error-codes: [UNSUPPORTED_MEDIA_TYPE]
      description: >-
        `UNSUPPORTED_MEDIA_TYPE`: the `Content-Type` is neither of the two, its charset is unknown, or the
        `Content-Encoding` is not gzip.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            fileAsJson:
              summary: Sent as application/json
              value:
                error:
                  code: UNSUPPORTED_MEDIA_TYPE
                  message: "send the file itself as the body, with the header Content-Type: text/csv or text/plain"
    UnsupportedMediaType:
      x-error-codes: [UNSUPPORTED_MEDIA_TYPE]
      description: "`UNSUPPORTED_MEDIA_TYPE`: the `Content-Type` is not JSON, or the `Content-Encoding` is not gzip."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            wrongMediaType:
              summary: Sent as text/plain
              value:
                error: { code: UNSUPPORTED_MEDIA_TYPE, message: "send the header Content-Type: application/json" }
    TargetUnreachable:
      x-error-codes: [TARGET_UNREACHABLE]
      description: "`TARGET_UNREACHABLE`: the target's table cannot be used. The message says why."
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            tableDeleted:
              summary: The table was deleted
              value:
                error:
                  code: TARGET_UNREACHABLE
                  message: "the table shop-rules in eu-west-1 does not exist: it was deleted, or the target is wrong"
    Busy: &busy
      x-error-codes: [CAPACITY_EXCEEDED]
      description: "`CAPACITY_EXCEEDED`: too many connections or bodies are open at once."
      headers:
        Retry-After:
          description: The seconds to wait before trying again.
          required: true
          schema: { type: integer, minimum: 1, maximum: 60, examples: [1] }
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            tooManyConnections: &tooManyConnections
              summary: Too many connections
              value:
                error: { code: CAPACITY_EXCEEDED, message: "the server has too many connections: try again shortly" }
    Unavailable:
      <<: *busy
      x-error-codes: [CAPACITY_EXCEEDED, STORAGE_UNAVAILABLE]
      description: |
        `CAPACITY_EXCEEDED`: too many connections or bodies are open at once, or the work does not fit into one call. Some
        of it may be done, and the message says how to go on. `STORAGE_UNAVAILABLE`: Cognito's signing keys cannot be
        fetched, so the token cannot be checked. Keep the token, and try again.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            cognitoDown:
              summary: Cognito cannot be reached
              value:
                error:
                  code: STORAGE_UNAVAILABLE
                  message: "the issuer's keys could not be fetched: try again shortly; the server's log has the cause"
            tooManyConnections: *tooManyConnections
    Failure:
      x-error-codes: [NOT_FOUND, METHOD_NOT_ALLOWED, REQUEST_TIMEOUT, INTERNAL]
      description: |
        404 `NOT_FOUND`: there is no such path. 405 `METHOD_NOT_ALLOWED`: the path does not take this method.
        408 `REQUEST_TIMEOUT`: the request arrived too slowly. 500 `INTERNAL`: the server failed, and its log says why.
      content:
        application/json:
          schema: { $ref: ../../shared-schemas/rules/ErrorResponse.yaml }
          examples:
            slowHeaders:
              summary: "408, the request stalled"
              value:
                error: { code: REQUEST_TIMEOUT, message: the request's headers arrived too slowly }
