rule_files: [../../../deploy/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a sell-out, old orphans and a short changeover raise nothing
    interval: 1m
    input_series:
      - { series: 'up{job="till"}', values: 1x20 }
      - { series: 'till_store_up{job="till", store="redis"}', values: 1x19 0 }
      - { series: 'till_shops_not_selling{job="till"}', values: 0x19 1 }
      - { series: 'till_shops{job="till", durability="sync", decided_by="ledger"}', values: 0x17 1x2 }
      - { series: 'till_halted_shops{job="till"}', values: 0x20 }
      - { series: 'till_shops_without_fsync{job="till"}', values: 0x20 }
      - { series: 'till_outbox_age_seconds{job="till"}', values: 1x20 }
      - { series: 'till_orphans{job="till"}', values: 3x20 }
      - { series: 'till_orphans{job="till", instance="started-without-postgres"}', values: _x10 0x4 3x4 }
      - { series: 'till_batched_orders_total{job="till", code="sold_out"}', values: 0+9000x20 }
      - { series: 'till_batched_orders_total{job="till", code="unavailable"}', values: 0+1x20 }
      - { series: 'till_rebuilds_total{job="till", result="failed"}', values: 0x15 1x4 }
      - { series: 'till_requests_total{job="till", code="sold_out"}', values: 0+9000x20 }
      - { series: 'till_requests_total{job="till", code="unavailable"}', values: 0+1x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="0.1"}', values: 0+9000x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="+Inf"}', values: 0+9001x20 }
      - { series: 'till_webhook_lag_events{job="till"}', values: 5x20 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 20m, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="till"}', values: 0x20 }
      - { series: 'till_store_up{job="till", store="redis"}', values: 0x20 }
      - { series: 'till_shops_not_selling{job="till"}', values: 1x20 }
      - { series: 'till_shops{job="till", durability="sync", decided_by="ledger"}', values: 1x20 }
      - { series: 'till_halted_shops{job="till"}', values: 1x20 }
      - { series: 'till_shops_without_fsync{job="till"}', values: 1x20 }
      - { series: 'till_outbox_age_seconds{job="till"}', values: 0+60x20 }
      - { series: 'till_orphans{job="till"}', values: 3x10 4x9 }
      - { series: 'till_rebuilds_total{job="till", result="failed"}', values: 0+1x20 }
      - { series: 'till_requests_total{job="till", code="ok"}', values: 0+9000x20 }
      - { series: 'till_requests_total{job="till", code="unavailable"}', values: 0+200x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="1"}', values: 0+9000x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="+Inf"}', values: 0+9200x20 }
      - { series: 'till_webhook_lag_events{job="till"}', values: 5000x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TillServerDown"}', value: 1 }
          - { labels: '{alertname="TillStoreDown"}', value: 1 }
          - { labels: '{alertname="TillShopNotSelling"}', value: 1 }
          - { labels: '{alertname="TillShopHalted"}', value: 1 }
          - { labels: '{alertname="TillRedisWithoutFsync"}', value: 1 }
          - { labels: '{alertname="TillSellingFromLedger"}', value: 1 }
          - { labels: '{alertname="TillOutboxStuck"}', value: 1 }
          - { labels: '{alertname="TillNewOrphans"}', value: 1 }
          - { labels: '{alertname="TillRebuildsFailing"}', value: 1 }
          - { labels: '{alertname="TillRequestsUnavailable"}', value: 1 }
          - { labels: '{alertname="TillOrdersSlow"}', value: 1 }
          - { labels: '{alertname="TillWebhookBehind"}', value: 1 }

  - name: trouble in batches alone, and orphans that only a new server has reported
    interval: 1m
    input_series:
      - { series: 'till_orphans{job="till", instance="old"}', values: 3x5 stale }
      - { series: 'till_orphans{job="till", instance="new"}', values: _x10 4x10 }
      - { series: 'till_requests_total{job="till", code="ok"}', values: 0+9000x20 }
      - { series: 'till_requests_total{job="till", code="unavailable"}', values: 0x20 }
      - { series: 'till_batched_orders_total{job="till", code="ok"}', values: 0+9000x20 }
      - { series: 'till_batched_orders_total{job="till", code="unavailable"}', values: 0+200x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="0.1"}', values: 0+9000x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="1"}', values: 0+9000x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders", le="+Inf"}', values: 0+9000x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders/batch", le="0.1"}', values: 0x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders/batch", le="1"}', values: 0+60x20 }
      - { series: 'till_request_duration_seconds_bucket{job="till", route="POST /v1/shops/{shop}/orders/batch", le="+Inf"}', values: 0+60x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TillNewOrphans"}', value: 1 }
          - { labels: '{alertname="TillRequestsUnavailable"}', value: 1 }
          - { labels: '{alertname="TillOrdersSlow"}', value: 1 }
