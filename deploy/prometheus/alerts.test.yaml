# For `promtool test rules`. Each series has one sample a minute, and `0+6x90` is 0, 6, 12 … for 90 minutes.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a spike is found across replicas, and only for its control
    interval: 1m
    input_series:
      # Neither replica is above the floor alone.
      - series: rts_control_decisions_total{job="rts", instance="a", control="card-testing", mode="enforce", outcome="exceeded"}
        values: 0x90 5+5x60
      - series: rts_control_decisions_total{job="rts", instance="b", control="card-testing", mode="enforce", outcome="exceeded"}
        values: 0x90 5+5x60
      # Many denials, and then four times as many.
      - series: rts_control_decisions_total{job="rts", instance="a", control="daily-spend", mode="enforce", outcome="exceeded"}
        values: 0+100x90 9400+400x60
    alert_rule_test:
      - { eval_time: 90m, alertname: RtsDenialsSpiking, exp_alerts: [] }
      - eval_time: 98m
        alertname: RtsDenialsSpiking
        exp_alerts: &card-testing
          - exp_labels: { severity: warning, job: rts, control: card-testing }
            exp_annotations:
              summary: card-testing denies over five times as often as in the hour before
              description: Look for an attack or a changed ceiling in GET /denials?control=card-testing.

  - name: six times the usual denials are a spike
    interval: 1m
    input_series:
      - series: rts_control_decisions_total{job="rts", instance="a", control="card-testing", mode="enforce", outcome="exceeded"}
        values: 0+100x90 9600+600x60
    alert_rule_test:
      - { eval_time: 98m, alertname: RtsDenialsSpiking, exp_alerts: *card-testing }

  - name: a control without a history can spike
    interval: 1m
    input_series:
      - series: rts_control_decisions_total{job="rts", instance="a", control="card-testing", mode="enforce", outcome="exceeded"}
        values: 0+100x10
    alert_rule_test:
      - { eval_time: 6m, alertname: RtsDenialsSpiking, exp_alerts: *card-testing }

  - name: a few denials, passes and a shadow control are no spike
    interval: 1m
    input_series:
      - series: rts_control_decisions_total{job="rts", instance="a", control="card-testing", mode="enforce", outcome="exceeded"}
        values: 0x90 5+5x10
      - series: rts_control_decisions_total{job="rts", instance="a", control="daily-spend", mode="enforce", outcome="passed"}
        values: 0x90 500+500x10
      - series: rts_control_decisions_total{job="rts", instance="a", control="trial", mode="shadow", outcome="exceeded"}
        values: 0x90 500+500x10
    alert_rule_test:
      - { eval_time: 98m, alertname: RtsDenialsSpiking, exp_alerts: [] }

  - name: silence is ten minutes without traffic of either kind on any replica
    interval: 1m
    input_series:
      - series: rts_transactions_total{job="stops", instance="a", outcome="accepted"}
        values: 0+10x10 100x20
      - series: rts_decisions_total{job="stops", instance="a", outcome="allowed"}
        values: 0+10x10 100x20
      - series: rts_transactions_total{job="only-decides", instance="a", outcome="accepted"}
        values: 0x30
      - series: rts_decisions_total{job="only-decides", instance="a", outcome="denied"}
        values: 0+1x30
      - series: rts_transactions_total{job="one-replica-idles", instance="a", outcome="accepted"}
        values: 0x30
      - series: rts_transactions_total{job="one-replica-idles", instance="b", outcome="accepted"}
        values: 0+1x30
    alert_rule_test:
      - { eval_time: 18m, alertname: RtsTrafficSilent, exp_alerts: [] }
      - eval_time: 21m
        alertname: RtsTrafficSilent
        exp_alerts:
          - exp_labels: { severity: warning, job: stops }
            exp_annotations:
              summary: No replica of stops has had a transaction or a decision for ten minutes
              description: The senders are down, cannot reach the service, or have all their requests refused.

  - name: memory is nearly full above nine tenths, once that has lasted
    interval: 1m
    input_series:
      - { series: 'rts_memory_bytes{job="rts", instance="a"}', values: 950x10 }
      - { series: 'rts_memory_limit_bytes{job="rts", instance="a"}', values: 1000x10 }
      - { series: 'rts_memory_bytes{job="rts", instance="b"}', values: 900x10 }
      - { series: 'rts_memory_limit_bytes{job="rts", instance="b"}', values: 1000x10 }
    alert_rule_test:
      - { eval_time: 4m, alertname: RtsMemoryNearlyFull, exp_alerts: [] }
      - eval_time: 6m
        alertname: RtsMemoryNearlyFull
        exp_alerts:
          - exp_labels: { severity: warning, job: rts, instance: a }
            exp_annotations:
              summary: a uses 95% of its memory limit
              description: At the limit, writes and decisions get 503. Raise --memory-limit.

  - name: a disk is nearly full under a tenth, or when it fills fast enough
    interval: 1m
    input_series:
      - { series: 'rts_disk_free_bytes{job="rts", instance="full"}', values: 9000x60 }
      - { series: 'rts_disk_free_bytes{job="rts", instance="filling"}', values: 40000-20x60 }
      - { series: 'rts_disk_free_bytes{job="rts", instance="slow"}', values: 40000-1x60 }
      - { series: 'rts_disk_size_bytes{job="rts", instance="full"}', values: 100000x60 }
      - { series: 'rts_disk_size_bytes{job="rts", instance="filling"}', values: 100000x60 }
      - { series: 'rts_disk_size_bytes{job="rts", instance="slow"}', values: 100000x60 }
    alert_rule_test:
      - { eval_time: 14m, alertname: RtsDiskNearlyFull, exp_alerts: [] }
      - eval_time: 30m
        alertname: RtsDiskNearlyFull
        exp_alerts:
          - exp_labels: { severity: warning, job: rts, instance: full }
            exp_annotations:
              summary: The disk of full is over 90% full, or will be full in three days
              description: &grow On a full disk, writes and decisions get 503. Grow it, or shorten --correction-period.
          - exp_labels: { severity: warning, job: rts, instance: filling }
            exp_annotations:
              summary: The disk of filling is over 90% full, or will be full in three days
              description: *grow

  - name: a ledger is behind when it lacks events and has stopped taking any
    interval: 1m
    input_series:
      - { series: 'rts_ledger_lag_events{job="rts", instance="stuck"}', values: 5+5x30 }
      - { series: 'rts_ledger_writes_total{job="rts", instance="stuck"}', values: 7x30 }
      - { series: 'rts_ledger_lag_events{job="rts", instance="busy"}', values: 90000x30 }
      - { series: 'rts_ledger_writes_total{job="rts", instance="busy"}', values: 7+6x30 }
      - { series: 'rts_ledger_lag_events{job="rts", instance="idle"}', values: 0x30 }
      - { series: 'rts_ledger_writes_total{job="rts", instance="idle"}', values: 7x30 }
    alert_rule_test:
      - eval_time: 20m
        alertname: RtsLedgerBehind
        exp_alerts:
          - exp_labels: { severity: warning, job: rts, instance: stuck }
            exp_annotations:
              summary: stuck cannot write its ledger
              description: Payments stay in memory until it can, and nothing is lost. Its log says why.

  - name: one expired write is reported for ten minutes
    interval: 1m
    input_series:
      - { series: 'rts_transactions_total{job="rts", instance="a", outcome="accepted"}', values: 0+100x30 }
      - { series: 'rts_transactions_total{job="rts", instance="a", outcome="expired"}', values: 7x10 8x20 }
    alert_rule_test:
      - { eval_time: 10m, alertname: RtsWritesExpired, exp_alerts: [] }
      - eval_time: 12m
        alertname: RtsWritesExpired
        exp_alerts:
          - exp_labels: { severity: warning, job: rts }
            exp_annotations:
              summary: Transactions reach rts too late to be counted
              description: A sender's clock or queue lags by more than --retention. It gets 204 and may not notice.
      - { eval_time: 22m, alertname: RtsWritesExpired, exp_alerts: [] }

  - name: a clock step is reported at once, even if it was put right between two scrapes
    interval: 1m
    input_series:
      - { series: 'rts_clock_steps_total{job="rts", instance="a"}', values: 0x10 2x20 }
      - { series: 'rts_clock_step_seconds{job="rts", instance="a"}', values: 0x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: RtsClockStepped, exp_alerts: [] }
      - eval_time: 11m
        alertname: RtsClockStepped
        exp_alerts: &stepped
          - exp_labels: { severity: warning, job: rts, instance: a }
            exp_annotations:
              summary: The wall clock of a has stepped
              description: The service follows a step that lasts five minutes. If the clock is wrong, put it right before then.
      - { eval_time: 27m, alertname: RtsClockStepped, exp_alerts: [] }

  - name: a step back before the first scrape is reported
    interval: 1m
    input_series:
      - { series: 'rts_clock_steps_total{job="rts", instance="a"}', values: 1x10 }
      - { series: 'rts_clock_step_seconds{job="rts", instance="a"}', values: -3600x4 0x5 }
    alert_rule_test:
      - { eval_time: 1m, alertname: RtsClockStepped, exp_alerts: *stepped }
      - { eval_time: 6m, alertname: RtsClockStepped, exp_alerts: [] }

  - name: a replica that stays unready or down is reported, but not a restart or another service
    interval: 1m
    input_series:
      - { series: 'rts_ready{job="rts", instance="unready"}', values: 1x4 0x20 }
      - { series: 'rts_ready{job="rts", instance="down"}', values: 1x4 stale }
      - { series: 'up{job="rts", instance="down"}', values: 1x4 0x20 }
      - { series: 'rts_ready{job="rts", instance="restarted"}', values: 1x4 0 0 1x20 }
      - { series: 'up{job="rts", instance="restarted"}', values: 1x25 }
      - { series: 'up{job="other", instance="down"}', values: 0x25 }
    alert_rule_test:
      - { eval_time: 6m, alertname: RtsNotReady, exp_alerts: [] }
      - eval_time: 20m
        alertname: RtsNotReady
        exp_alerts:
          - exp_labels: { severity: critical, job: rts, instance: unready }
            exp_annotations:
              summary: unready is down or not ready
              description: It takes no reads or writes. Check its log and its storage.
          - exp_labels: { severity: critical, job: rts, instance: down }
            exp_annotations:
              summary: down is down or not ready
              description: It takes no reads or writes. Check its log and its storage.
      - { eval_time: 20m, alertname: RtsTargetsMissing, exp_alerts: [] }

  - name: a replica is reported for as long as it is down, and its job once it is no target any more
    interval: 1m
    input_series:
      - { series: 'rts_ready{job="rts", instance="down"}', values: 1x4 stale }
      - { series: 'up{job="rts", instance="down"}', values: 1x4 0x3000 stale }
    alert_rule_test:
      - eval_time: 50h
        alertname: RtsNotReady
        exp_alerts:
          - exp_labels: { severity: critical, job: rts, instance: down }
            exp_annotations:
              summary: down is down or not ready
              description: It takes no reads or writes. Check its log and its storage.
      - { eval_time: 50h, alertname: RtsTargetsMissing, exp_alerts: [] }
      - { eval_time: 50h10m, alertname: RtsNotReady, exp_alerts: [] }
      - eval_time: 50h10m
        alertname: RtsTargetsMissing
        exp_alerts: &missing
          - exp_labels: { severity: critical, job: rts }
            exp_annotations:
              summary: Prometheus finds no replica of rts
              description: &advice No other alert can fire. Check that replicas are running, and that Prometheus discovers them.

  - name: a replica that has never been up is reported until it is
    interval: 1m
    input_series:
      - { series: 'up{job="realtime-statistic", instance="new"}', values: 0x9 1x5 }
      - { series: 'rts_ready{job="realtime-statistic", instance="new"}', values: _x10 1x5 }
    alert_rule_test:
      - eval_time: 5m
        alertname: RtsNotReady
        exp_alerts:
          - exp_labels: { severity: critical, job: realtime-statistic, instance: new }
            exp_annotations:
              summary: new is down or not ready
              description: It takes no reads or writes. Check its log and its storage.
      - { eval_time: 11m, alertname: RtsNotReady, exp_alerts: [] }

  - name: a job whose targets have all vanished is reported until one is back, but not one that was scaled down
    interval: 1m
    input_series:
      - { series: 'rts_ready{job="rts", instance="a"}', values: 1x4 stale }
      - { series: 'rts_ready{job="rts", instance="b"}', values: _x3001 1x10 }
      - { series: 'rts_ready{job="staging", instance="a"}', values: 1x4 stale }
      - { series: 'rts_ready{job="staging", instance="b"}', values: 1x3011 }
    alert_rule_test:
      - { eval_time: 6m, alertname: RtsTargetsMissing, exp_alerts: [] }
      - { eval_time: 8m, alertname: RtsTargetsMissing, exp_alerts: *missing }
      - { eval_time: 50h, alertname: RtsTargetsMissing, exp_alerts: *missing }
      - { eval_time: 50h2m, alertname: RtsTargetsMissing, exp_alerts: [] }

  - name: a Prometheus that has never found a replica says so, until it does
    interval: 1m
    input_series:
      - { series: 'up{job="other", instance="a"}', values: 1x20 }
      - { series: 'rts_ready{job="rts", instance="a"}', values: _x10 1x10 }
    alert_rule_test:
      - eval_time: 5m
        alertname: RtsTargetsMissing
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Prometheus finds no replica of realtime-statistic
              description: *advice
      - { eval_time: 11m, alertname: RtsTargetsMissing, exp_alerts: [] }
