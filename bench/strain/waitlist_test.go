package strain_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

const (
	unitsAtOpening = 10_000
	holdFields     = `, "hold_seconds": 86400`
	waitFields     = holdFields + `, "wait_seconds": 86400`
)

// A longWaitlist is an async shop with a crowd that waits for the item "drop".
type longWaitlist struct {
	*market
	gauges gauges
	units  int64

	mu      sync.Mutex
	tickets []string // A sample, which the draw spreads over the whole waitlist.
}

// BenchmarkLongWaitlist has -size customers join a waitlist before its sale, and then takes that through
// the opening, polling and a rebuild. Without -short it goes on to the end of the sale.
func BenchmarkLongWaitlist(b *testing.B) {
	for b.Loop() {
		l := newLongWaitlist(b)
		l.fill("drop", nil, *size, l.keepTickets)
		l.joinBesideHolds("early")
		show(b, l.gauges.longestScript(), "ms/longest-script-joining")
		l.open()
		l.pollBesideRefusals()
		l.rebuild()
		if testing.Short() {
			continue
		}
		l.sellBesidePolls()
		l.joinBesideHolds("late")
		show(b, l.gauges.longestScript(), "ms/longest-script-selling")
		l.endSale()
		l.Kill()

		// On stores of its own, or it could be charged for the doubling of the long waitlist's tables.
		newLongWaitlist(b).fill("limited", new(int64(1)), *size/10, nil)
	}
}

func newLongWaitlist(b *testing.B) *longWaitlist {
	l := &longWaitlist{gauges: newGauges(b), units: int64(min(unitsAtOpening, *size/2))}
	l.market = startMarket(b, l.gauges.Stores, tilltest.Binary(b))
	l.openShop(marketPath, "async")
	l.send("PUT", marketPath+"/items/gone", `{"name": "Gone", "price": 1}`, nil)
	return l
}

func orderFields(sku string) string {
	return `"customer": "` + freshName("buyer") + `", "payment": "external", "lines": [` + lineOf(sku) + `]`
}

func (l *longWaitlist) order(sku, terms string) bool {
	return l.send("POST", marketPath+"/orders", "{"+orderFields(sku)+terms+"}", nil)
}

func (l *longWaitlist) item() *client.Item {
	var item client.Item
	l.read(marketPath+"/items/drop", &item)
	return &item
}

// fill shows all that Redis keeps for each who waits, the digest of their key included.
func (l *longWaitlist) fill(sku string, limit *int64, crowd int, seen func([]byte)) {
	_, err := l.shop().SaveItem(l.b.Context(), sku, client.ItemDefinition{
		Name: sku, Price: 18_000, InitialStock: l.units, LimitPerCustomer: limit,
		LineOpensAt: new(time.Now().Add(-time.Hour)), StartsAt: new(time.Now().Add(time.Hour)),
	})
	tilltest.Must(l.b, err)
	before := l.gauges.redisBytes()
	l.placeInBatches(0, crowd, func(int) string { return orderFields(sku) + waitFields }, seen)
	show(l.b, l.gauges.longestScript(), "ms/longest-script-filling-"+sku)
	show(l.b, (l.gauges.redisBytes()-before)/float64(crowd), "redis-B/waiting-"+sku)
}

func (l *longWaitlist) keepTickets(answer []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for range batchSize / 10 {
		var found bool
		if _, answer, found = bytes.Cut(answer, []byte(`"ticket":"`)); found {
			l.tickets = append(l.tickets, string(answer[:bytes.IndexByte(answer, '"')]))
		}
	}
}

func (l *longWaitlist) joinBesideHolds(when string) {
	rateOfOrders := func(sku, terms string) func() float64 {
		return func() float64 {
			l.gauges.awaitAOFRewrite()
			defer l.awaitRedis()
			return rateOf(func() bool { return l.order(sku, terms) })
		}
	}
	joins, percent := inRounds(rateOfOrders("drop", waitFields), rateOfOrders(shortSKU(0), holdFields))
	show(l.b, joins, "joins/s-"+when)
	show(l.b, percent, "joining-%-of-holds-"+when)
}

// open lets the clock start the sale. It sends nothing before the start, and then only reads.
func (l *longWaitlist) open() {
	start := time.Now().Add(time.Second)
	_, err := l.shop().PatchItem(l.b.Context(), "drop", client.ItemPatch{StartsAt: &start})
	tilltest.Must(l.b, err)
	time.Sleep(time.Until(start))
	awaitLong(l.b, "every unit is held", func() bool { return l.item().Held == l.units })
	show(l.b, time.Since(start).Seconds(), fmt.Sprintf("s/%d-turns", l.units))
	l.awaitRedis()
	show(l.b, l.gauges.longestScript(), "ms/longest-script-opening")
}

func (l *longWaitlist) poll() bool {
	return l.expect(200, "GET", "/v1/tickets/"+l.tickets[rand.N(len(l.tickets))], "")
}

// pollBesideRefusals also counts Postgres's statements. An idle server's sweep makes a few.
func (l *longWaitlist) pollBesideRefusals() {
	var statements []float64
	polls, percent := inRounds(func() (rate float64) {
		statements = append(statements, l.gauges.statementsPerSecond(func() { rate = rateOf(l.poll) }))
		return rate
	}, func() float64 {
		return rateOf(func() bool { return l.expect(409, "POST", marketPath+"/orders", "{"+orderFields("gone")+"}") })
	})
	show(l.b, polls, "polls/s")
	show(l.b, percent, "polling-%-of-refusals")
	show(l.b, median(statements), "statements/s-polling")
	show(l.b, l.gauges.statementsPerSecond(func() { time.Sleep(2 * time.Second) }), "statements/s-idle")
	show(l.b, l.gauges.longestScript(), "ms/longest-script-polling")
}

func (l *longWaitlist) sellBesidePolls() {
	buyers := startThrong(256, func() bool { return l.order(shortSKU(0), "") })
	var polls []float64
	_, percent := inRounds(func() float64 {
		pollers := startThrong(64, l.poll)
		defer pollers.stop()
		both := rates(buyers, pollers)
		polls = append(polls, both[1])
		return both[0]
	}, func() float64 { return rates(buyers)[0] })
	buyers.stop()
	show(l.b, percent, "selling-%-beside-polls")
	show(l.b, median(polls), "polls/s-beside-selling")
	l.awaitRedis()
}

func (l *longWaitlist) rebuild() {
	before := l.item()
	show(l.b, l.secondsToRebuild(), "s/rebuild")
	show(l.b, float64(before.Waiting), "waiting")
	show(l.b, l.gauges.longestScript(), "ms/longest-script-rebuilding")
	if after := l.item(); after.Waiting != before.Waiting || after.Held != before.Held {
		l.b.Errorf("the rebuild made %+v of %+v", after, before)
	}
}

func (l *longWaitlist) endSale() {
	began := time.Now()
	_, err := l.shop().PatchItem(l.b.Context(), "drop", client.ItemPatch{EndsAt: &began})
	tilltest.Must(l.b, err)
	var peakLag int64
	awaitLong(l.b, "nobody waits", func() bool {
		var shop client.Shop
		l.read(marketPath, &shop)
		peakLag = max(peakLag, shop.Status.OutboxLag)
		return l.item().Waiting == 0
	})
	l.awaitRedis()
	show(l.b, time.Since(began).Seconds(), "s/ending")
	show(l.b, float64(peakLag), "peak-outbox-lag-ending")
	show(l.b, l.gauges.longestScript(), "ms/longest-script-ending")
}
