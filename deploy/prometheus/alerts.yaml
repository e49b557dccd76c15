# Alert rules for realtime-statistic. List this file under `rule_files`, and scrape every replica in one job.
groups:
  - name: realtime-statistic
    rules:
      # The floor, 30 denials in five minutes, keeps a few denials after a quiet hour from counting as a spike.
      # A control without a history counts as having denied nothing.
      - alert: RtsDenialsSpiking
        expr: |
          sum by (job, control) (rate(rts_control_decisions_total{mode="enforce", outcome="exceeded"}[5m])) > 0.1
          unless
          sum by (job, control) (rate(rts_control_decisions_total{mode="enforce", outcome="exceeded"}[5m]))
            <= 5 * sum by (job, control) (rate(rts_control_decisions_total{mode="enforce", outcome="exceeded"}[1h] offset 15m))
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.control }} denies over five times as often as in the hour before"
          description: "Look for an attack or a changed ceiling in GET /denials?control={{ $labels.control }}."

      - alert: RtsTrafficSilent
        expr: |
          sum by (job) (rate(rts_transactions_total[5m])) == 0
          unless
          sum by (job) (rate(rts_decisions_total[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "No replica of {{ $labels.job }} has had a transaction or a decision for ten minutes"
          description: "The senders are down, cannot reach the service, or have all their requests refused."

      - alert: RtsMemoryNearlyFull
        expr: rts_memory_bytes / rts_memory_limit_bytes > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its memory limit"
          description: "At the limit, writes and decisions get 503. Raise --memory-limit."

      - alert: RtsDiskNearlyFull
        expr: >-
          rts_disk_free_bytes / rts_disk_size_bytes < 0.1
          or (predict_linear(rts_disk_free_bytes[6h], 3 * 86400) < 0 and rts_disk_free_bytes / rts_disk_size_bytes < 0.5)
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The disk of {{ $labels.instance }} is over 90% full, or will be full in three days"
          description: "On a full disk, writes and decisions get 503. Grow it, or shorten --correction-period."

      - alert: RtsLedgerBehind
        expr: rts_ledger_lag_events > 0 and changes(rts_ledger_writes_total[10m]) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot write its ledger"
          description: "Payments stay in memory until it can, and nothing is lost. Its log says why."

      - alert: RtsWritesExpired
        expr: sum by (job) (increase(rts_transactions_total{outcome="expired"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Transactions reach {{ $labels.job }} too late to be counted"
          description: "A sender's clock or queue lags by more than --retention. It gets 204 and may not notice."

      # The gauge also shows a step that was counted before the first scrape.
      - alert: RtsClockStepped
        expr: increase(rts_clock_steps_total[15m]) > 0 or rts_clock_step_seconds != 0
        labels: { severity: warning }
        annotations:
          summary: "The wall clock of {{ $labels.instance }} has stepped"
          description: "The service follows a step that lasts five minutes. If the clock is wrong, put it right before then."

      # A replica that is down has no metrics. It is known by the job's usual name, by the metrics that it had, or
      # by this very alert, which therefore lasts until the replica is back or is no target any more.
      - alert: RtsNotReady
        expr: |
          rts_ready == 0
          or
          up == 0 and on (job, instance) (
            up{job="realtime-statistic"}
            or last_over_time(rts_ready[1d])
            or last_over_time(ALERTS{alertname="RtsNotReady"}[1d])
          )
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is down or not ready"
          description: "It takes no reads or writes. Check its log and its storage."

      # A target that discovery has dropped has no `up` either. Its job is remembered in the same way as above.
      # The last line is for a Prometheus that remembers no job at all.
      - alert: RtsTargetsMissing
        expr: |
          group by (job) (
            last_over_time(rts_ready[15m])
            or last_over_time(ALERTS{alertname=~"RtsNotReady|RtsTargetsMissing", job!=""}[15m])
          )
          unless on (job) (rts_ready or ALERTS{alertname="RtsNotReady"})
          or on () absent(rts_ready or ALERTS{alertname="RtsNotReady"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'Prometheus finds no replica of {{ or $labels.job "realtime-statistic" }}'
          description: "No other alert can fire. Check that replicas are running, and that Prometheus discovers them."
