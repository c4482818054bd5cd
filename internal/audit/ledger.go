package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"

	"till/ledger"
	"till/lua"
	"till/shop"
)

const chunkSize = 2000

func (a *audit) checkLedger(ctx context.Context, t *ledger.Tx) error {
	a.row, a.Seq = t.Shop, t.Shop.Head.Seq
	if erasing, err := t.IsErasing(ctx); err != nil || erasing {
		return cmp.Or(err, ErrMoved)
	}
	if err := a.replay(ctx, t); err != nil {
		return err
	}
	if err := a.checkTotals(ctx, t); err != nil {
		return err
	}
	orders, err := t.OrderDifferences(ctx, maxDifferences+1)
	if err != nil {
		return err
	}
	spots, err := t.SpotDifferences(ctx, maxDifferences+1)
	for _, order := range append(orders, spots...) {
		a.note("ledger: order %s is %s, but the events give %s", order.ID, order.Stored, order.Derived)
	}
	return err
}

func (a *audit) checkTotals(ctx context.Context, t *ledger.Tx) error {
	differs := func(fact lua.Fact, stored, derived int64) {
		a.note("ledger: %s is %d, but the events give %d", fact.Name(), stored, derived)
	}
	a.bulk.startOver()
	stored, progress := shop.NewTally(), Progress{Step: "ledger"}
	err := t.ReadState(chunkSize, func(chunk *shop.Tally) error {
		maps.Copy(stored.Definitions, chunk.Definitions)
		maps.Copy(stored.Coupons, chunk.Coupons)
		maps.Copy(stored.Stock, chunk.Stock)
		maps.Copy(stored.Sales, chunk.Sales)
		for counter, value := range chunk.Counters {
			if !isBulk(counter) {
				stored.Counters[counter] = value
			} else if fact := lua.CounterFact(counter); a.bulk.see(fact) != value {
				differs(fact, value, a.bulk.see(fact))
			}
		}
		progress.Checked += int64(chunk.Records())
		a.Progress(progress)
		return nil
	}).Totals(ctx)
	if err != nil {
		return err
	}
	compare(a, func(sku string) string { return fmt.Sprintf("item %q", sku) }, asText(stored.Definitions), asText(a.model.Definitions))
	compare(a, func(sku string) string { return fmt.Sprintf("stock of %q", sku) }, stored.Stock, a.model.Stock)
	compare(a, func(code string) string { return fmt.Sprintf("coupon %q", code) }, asText(stored.Coupons), asText(a.model.Coupons))
	compare(a, shop.Counter.String, stored.Counters, a.model.Counters)
	compare(a, func(k shop.PaymentDay) string { return fmt.Sprintf("sales (%s) on %s", k.Payment, k.Day) }, stored.Sales, a.model.Sales)
	return a.bulk.name(ctx, t, a.bulk.missing(false), func(fact lua.Fact, derived int64) { differs(fact, 0, derived) })
}

func (a *audit) replay(ctx context.Context, t *ledger.Tx) error {
	last := int64(0)
	gapBefore := func(seq int64) {
		if seq != last+1 {
			a.note("ledger: events %d to %d are missing", last+1, seq-1)
		}
		last = seq
	}
	err := t.Replay(ctx, 0, a.Seq, func(event *shop.Event) error {
		gapBefore(event.Seq)
		a.apply(event)
		if event.Seq%chunkSize == 0 {
			a.bulk.absorb(a.model)
			a.Progress(Progress{Step: "events", Checked: event.Seq, Total: a.Seq})
		}
		return nil
	})
	a.bulk.absorb(a.model)
	gapBefore(a.Seq + 1)
	return err
}

// compare notes each key whose values differ. A missing value counts as zero.
func compare[K, V comparable](a *audit, name func(K) string, stored, derived map[K]V) {
	differs := func(key K) {
		a.note("ledger: %s is %+v, but the events give %+v", name(key), stored[key], derived[key])
	}
	for key, value := range derived {
		if stored[key] != value {
			differs(key)
		}
	}
	var zero V
	for key, value := range stored {
		if _, known := derived[key]; !known && value != zero {
			differs(key)
		}
	}
}

func asText[T any](definitions map[string]T) map[string]string {
	texts := make(map[string]string, len(definitions))
	for name, definition := range definitions {
		encoded, _ := json.Marshal(definition) // It has just been read from JSON.
		texts[name] = string(encoded)
	}
	return texts
}
