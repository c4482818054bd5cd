package audit

import (
	"context"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"

	"till/ledger"
	"till/shop"
)

const chunkSize = 2000

func (a *audit) checkLedger(ctx context.Context, t *ledger.Tx) error {
	a.row, a.Seq = t.Shop, t.Shop.Head.Seq
	if err := a.replay(ctx, t); err != nil {
		return err
	}
	stored := shop.NewTally()
	err := t.ReadState(chunkSize, func(chunk *shop.Tally) error {
		maps.Copy(stored.Definitions, chunk.Definitions)
		maps.Copy(stored.Stock, chunk.Stock)
		maps.Copy(stored.Points, chunk.Points)
		maps.Copy(stored.Counts, chunk.Counts)
		maps.Copy(stored.Units, chunk.Units)
		maps.Copy(stored.Sales, chunk.Sales)
		return nil
	}).Totals(ctx)
	if err != nil {
		return err
	}
	quoted := func(text string) string { return fmt.Sprintf("%q", text) }
	compare(a, "item", quoted, asText(stored.Definitions), asText(a.model.Definitions))
	compare(a, "stock of", quoted, stored.Stock, a.model.Stock)
	compare(a, "points of", quoted, stored.Points, a.model.Points)
	compare(a, "allowance of", func(k shop.Allowance) string { return fmt.Sprintf("%q in %q", k.Customer, k.Group) },
		stored.Counts, a.model.Counts)
	compare(a, "units of", func(k shop.ItemDay) string { return fmt.Sprintf("%q on %s", k.SKU, k.Day) },
		stored.Units, a.model.Units)
	compare(a, "sales", func(k shop.PaymentDay) string { return fmt.Sprintf("(%s) on %s", k.Payment, k.Day) },
		stored.Sales, a.model.Sales)

	orders, err := t.OrderDifferences(ctx, maxDifferences+1)
	for _, order := range orders {
		a.note("ledger: order %s is %s, but the events give %s", order.ID, order.Stored, order.Derived)
	}
	return err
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
		return nil
	})
	gapBefore(a.Seq + 1)
	return err
}

// compare notes each key whose values differ. A missing value counts as zero.
func compare[K, V comparable](a *audit, what string, name func(K) string, stored, derived map[K]V) {
	differs := func(key K) {
		a.note("ledger: %s %s is %+v, but the events give %+v", what, name(key), stored[key], derived[key])
	}
	for key, value := range derived {
		if stored[key] != value {
			differs(key)
		}
	}
	var zero V
	for key, value := range stored {
		if _, seen := derived[key]; !seen && value != zero {
			differs(key)
		}
	}
}

func asText(definitions map[string]shop.Definition) map[string]string {
	texts := make(map[string]string, len(definitions))
	for sku, definition := range definitions {
		encoded, _ := json.Marshal(definition) // It has just been read from JSON.
		texts[sku] = string(encoded)
	}
	return texts
}
