# Prometheus alert rules for till. docs/monitoring.md says what to do about each.
# Every server reports on all shops, so the rules about shops take the worst report.
groups:
  - name: till
    rules:
      - alert: TillServerDown
        expr: up{job="till"} == 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "till at {{ $labels.instance }} does not answer."

      - alert: TillStoreDown
        expr: till_store_up == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "till at {{ $labels.instance }} cannot reach {{ $labels.store }}."

      - alert: TillShopNotSelling
        expr: max by (job) (sum by (job, instance) (till_shops{decided_by="none"})) > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Shops that cannot sell: {{ $value }}. Run till status."

      - alert: TillShopHalted
        expr: max by (job) (till_halted_shops) > 0
        labels: { severity: critical }
        annotations:
          summary: "Shops whose ledger has lost commits: {{ $value }}. They wait for an operator."

      - alert: TillRedisWithoutFsync
        expr: max by (job) (till_shops_without_fsync) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Async shops that lose confirmed orders if Redis crashes: {{ $value }}. Run till status."

      - alert: TillSellingFromLedger
        expr: max by (job) (till_shops{durability="sync", decided_by="ledger"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Shops that have not returned to Redis: {{ $value }}."

      - alert: TillOutboxStuck
        expr: max by (job) (till_outbox_age_seconds) > 30
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Orders have waited {{ $value | humanizeDuration }} for the ledger, and are only in Redis."

      - alert: TillNewOrphans
        expr: max by (job) (till_orphans) > max by (job) (min_over_time(till_orphans[1h]))
        labels: { severity: critical }
        annotations:
          summary: "Redis decided something that the ledger could not take. Run till status, then till orphans --shop SHOP."

      - alert: TillRebuildsFailing
        expr: sum by (job) (increase(till_rebuilds_total{result="failed"}[10m])) > 3
        labels: { severity: warning }
        annotations:
          summary: "Rebuilds keep failing. The servers' logs have the cause."

      - alert: TillRequestsUnavailable
        expr: >
          sum by (job) (rate(till_requests_total{code="unavailable"}[2m]))
          / sum by (job) (rate(till_requests_total[2m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests get 503."

      - alert: TillOrdersSlow
        expr: >
          histogram_quantile(0.99, sum by (job, le)
          (rate(till_request_duration_seconds_bucket{route="POST /v1/shops/{shop}/orders"}[5m]))) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "One order in a hundred takes over {{ $value | humanizeDuration }}."

      - alert: TillWebhookBehind
        expr: max by (job) (till_webhook_lag_events) > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "A webhook is {{ $value }} events behind."
