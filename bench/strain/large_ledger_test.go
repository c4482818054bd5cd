package strain_test

import (
	"testing"

	"till/internal/service/tilltest"
)

const largeLedger = 2_000_000

// BenchmarkUpgrade has the released binary sell 2,000,000 orders, the last quarter under keys that
// are still live. It then starts this build beside it, under traffic, and reports the longest time
// in which neither sold. The shop is async, which cannot sell while it is taken over.
func BenchmarkUpgrade(b *testing.B) {
	for b.Loop() {
		stores := tilltest.NewPrivateStores(b)
		old := startMarket(b, stores, tilltest.ReleasedBinary(b))
		old.openShop(marketPath, "async")
		old.sell(largeLedger * 3 / 4)
		old.expireKeys(stores)
		old.sell(largeLedger / 4)

		var watch pauseWatch
		hot := lineOf(shortSKU(0))
		oldBuyers := startThrong(16, func() bool { return watch.note(old.buy(hot)) })
		tilltest.Eventually(b, "the old server sells", func() bool { return oldBuyers.served.Load() > 1000 })
		m := startMarket(b, stores, tilltest.Binary(b))
		buyers := startThrong(16, func() bool { return watch.note(m.buy(hot)) })
		tilltest.Eventually(b, "the new server sells", func() bool { return buyers.served.Load() > 1000 })
		oldBuyers.stop()
		buyers.stop()
		m.audit()
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(watch.longest.Seconds(), "s/longest-pause")
	}
}

// expireKeys leaves the shop as two periods without a sale would.
func (m *market) expireKeys(stores *tilltest.Stores) {
	m.restartAfter(stores, `UPDATE till.shops SET period = period + 2, period_seq = seq, last_period_seq = seq`)
}

// restartAfter stops the server, changes the ledger, and has the shops rebuilt from that.
func (m *market) restartAfter(stores *tilltest.Stores, change string) {
	tilltest.Must(m.b, m.Stop())
	stores.SQL(m.b, change)
	_, err := stores.Redis.Do(m.b.Context(), "FLUSHALL")
	tilltest.Must(m.b, err)
	tilltest.Must(m.b, m.Restart(m.b.Context()))
	m.http.CloseIdleConnections()
	awaitLong(m.b, "the shop is rebuilt", func() bool { return m.isSettled(marketPath) })
}

// BenchmarkAudit audits 2,000,000 orders. Every key is live, and every order is by a new customer
// under a limit, which is the most that an audit must remember of each.
func BenchmarkAudit(b *testing.B) {
	m := startMarket(b, tilltest.NewPrivateStores(b), tilltest.Binary(b))
	m.openShop(marketPath, "async")
	m.send("PUT", marketPath+"/items/"+shortSKU(0), `{"name": "Shoe", "price": 1, "limit_per_customer": 1}`, nil)
	m.sell(largeLedger)
	for b.Loop() {
		b.ReportMetric(peakMegabytes(b, m.Pid(), m.audit), "peak-MB")
	}
}

func (m *market) audit() {
	found, err := m.shop().Audit(m.b.Context())
	tilltest.Must(m.b, err)
	if found.Seq < largeLedger || found.RedisValues == nil || len(found.Differences) > 0 {
		m.b.Errorf("the audit found %+v", found)
	}
}
