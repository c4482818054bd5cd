package monitor

import (
	"github.com/prometheus/client_golang/prometheus"

	"till/shop"
)

var (
	storeUp    = prometheus.NewDesc("till_store_up", "Whether the store answered this server's last look.", []string{"store"}, nil)
	shops      = prometheus.NewDesc("till_shops", "Shops, by the store that decides for them.", []string{"durability", "decided_by"}, nil)
	notSelling = prometheus.NewDesc("till_shops_not_selling", "Shops in which a good order would get 503 from this server.", nil, nil)
	halted     = prometheus.NewDesc("till_halted_shops", "Shops that wait for an operator, because their ledger has lost commits.", nil, nil)
	unsynced   = prometheus.NewDesc("till_shops_without_fsync", "Async shops on a Redis that answers before a write is on disk.", nil, nil)
	outboxLag  = prometheus.NewDesc("till_outbox_lag_events", "The most events that any shop has decided and not yet committed.", nil, nil)
	outboxAge  = prometheus.NewDesc("till_outbox_age_seconds", "The longest that any shop's ledger has been behind Redis.", nil, nil)
	orphans    = prometheus.NewDesc("till_orphans", "Orphans of all shops: what Redis decided and the ledger could not take.", nil, nil)
	webhookLag = prometheus.NewDesc("till_webhook_lag_events", "The most events that any webhook that nobody chose to pause has yet to get.", nil, nil)

	// Only shops that have had a waitlist get these.
	waiting = prometheus.NewDesc("till_waiting_orders", "Orders in a shop's waitlists.", []string{"shop"}, nil)
	turns   = prometheus.NewDesc("till_turns_total", "Turns that a shop's items have given.", []string{"shop"}, nil)
)

// gauges sums a check up over the shops, at each scrape.
type gauges func() Health

func (gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{storeUp, shops, notSelling, halted, unsynced, outboxLag, outboxAge, orphans, webhookLag, waiting, turns} {
		out <- desc
	}
}

func (check gauges) Collect(out chan<- prometheus.Metric) {
	type kind struct {
		durability shop.Durability
		decidedBy  shop.Decider
	}
	health, counts, oneIf := check(), map[kind]float64{}, map[bool]float64{true: 1}
	totals := map[*prometheus.Desc]float64{notSelling: 0, halted: 0, unsynced: 0, outboxLag: 0, outboxAge: 0}
	if health.PostgresUp { // A server that started without it knows of none, and the rest would later look new.
		totals[orphans] = 0
	}
	for _, s := range health.Shops {
		counts[kind{s.Durability, s.DecidedBy}]++
		totals[notSelling] += oneIf[!s.Selling]
		totals[halted] += oneIf[s.Halted]
		totals[unsynced] += oneIf[s.Durability == shop.Async && health.RedisFsyncGap != nil]
		totals[orphans] += float64(s.Orphans)
		totals[outboxLag] = max(totals[outboxLag], float64(s.OutboxLag))
		totals[outboxAge] = max(totals[outboxAge], s.OutboxAgeSeconds)
		if s.WebhookLag != nil {
			totals[webhookLag] = max(totals[webhookLag], float64(*s.WebhookLag))
		}
		if s.Waiting != nil && *s.Waiting+*s.Turns > 0 {
			out <- prometheus.MustNewConstMetric(waiting, prometheus.GaugeValue, float64(*s.Waiting), s.ID)
			out <- prometheus.MustNewConstMetric(turns, prometheus.CounterValue, float64(*s.Turns), s.ID)
		}
	}
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	gauge(storeUp, oneIf[health.RedisUp], "redis")
	gauge(storeUp, oneIf[health.PostgresUp], "postgres")
	for desc, total := range totals {
		gauge(desc, total)
	}
	for _, durability := range []shop.Durability{shop.Async, shop.Sync} {
		for _, by := range []shop.Decider{shop.ByRedis, shop.ByLedger, shop.ByNone} {
			gauge(shops, counts[kind{durability, by}], string(durability), string(by))
		}
	}
}
