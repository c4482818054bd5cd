# Prometheus alert rules for till. docs/operating/monitoring.md says what to do about each.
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
        expr: max by (job) (till_shops_not_selling) > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Shops that cannot sell: {{ $value }}. till status says why."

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
          summary: "Async shops on a Redis that does not fsync each write: {{ $value }}. Run till status."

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

      # The past is the whole job's, since a server that replaces another has none of its own.
      - alert: TillNewOrphans
        expr: max by (job) (till_orphans) > min_over_time(max by (job) (till_orphans)[1h:15s])
        labels: { severity: critical }
        annotations:
          summary: "Redis decided something that the ledger could not take. Run till status, then till orphans --shop SHOP."

      - alert: TillRebuildsFailing
        expr: sum by (job) (increase(till_rebuilds_total{result="failed"}[10m])) > 3
        labels: { severity: warning }
        annotations:
          summary: "Rebuilds keep failing. The servers' logs have the cause."

      # A batch whose orders all get 503 is itself answered with 200.
      - alert: TillRequestsUnavailable
        expr: >
          sum by (job) (rate(till_requests_total{code="unavailable"}[2m]))
          / sum by (job) (rate(till_requests_total[2m])) > 0.01
          or
          sum by (job) (rate(till_batched_orders_total{code="unavailable"}[2m]))
          / sum by (job) (rate(till_batched_orders_total[2m])) > 0.01
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests, or of batched orders, get 503."

      # Each route is judged alone, or a few slow batches, with most of the orders, would hide among single ones.
      - alert: TillOrdersSlow
        expr: >
          max by (job) (histogram_quantile(0.99, sum by (job, route, le)
          (rate(till_request_duration_seconds_bucket{route=~"POST /v1/shops/[{]shop[}]/orders(/batch)?"}[5m]))) > 0.5)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "One order or batch in a hundred takes over {{ $value | humanizeDuration }}."

      - alert: TillWebhookBehind
        expr: max by (job) (till_webhook_lag_events) > 1000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "A webhook is {{ $value }} events behind."
