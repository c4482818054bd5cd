package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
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
	waiters, err := t.WaiterDifferences(ctx, maxDifferences+1)
	for _, order := range append(orders, waiters...) {
		a.note("ledger: order %s is %s, but the events give %s", order.ID, order.Stored, order.Derived)
	}
	return err
}

func (a *audit) checkTotals(ctx context.Context, t *ledger.Tx) error {
	differs := func(fact store.Fact, stored, derived int64) {
		a.note("ledger: %s is %d, but the events give %d", fact.Name(), stored, derived)
	}
	a.bulk.startOver()
	stored, progress := event.NewEffects(), Progress{Step: "ledger"}
	err := t.ReadTotals(ctx, chunkSize, func(chunk *event.Effects) error {
		maps.Copy(stored.Definitions, chunk.Definitions)
		for name, value := range chunk.Accounts {
			if !name.IsBulk() {
				stored.Accounts[name] = value
			} else if fact := store.AccountFact(name); a.bulk.see(fact) != value {
				differs(fact, value, a.bulk.see(fact))
			}
		}
		progress.Checked += int64(chunk.Records())
		a.Progress(progress)
		return nil
	})
	if err != nil {
		return err
	}
	compare(a, func(t shop.Topic) string { return fmt.Sprintf("%s %q", t.Kind, t.Name) }, asText(stored.Definitions), asText(a.model.Definitions))
	compare(a, account.Name.String, stored.Accounts, a.model.Accounts)
	return a.bulk.name(ctx, t, a.bulk.missing(false), func(fact store.Fact, derived int64) { differs(fact, 0, derived) })
}

func (a *audit) replay(ctx context.Context, t *ledger.Tx) error {
	last := int64(0)
	gapBefore := func(seq int64) {
		if seq != last+1 {
			a.note("ledger: events %d to %d are missing", last+1, seq-1)
		}
		last = seq
	}
	err := t.Replay(ctx, 0, a.Seq, func(e *event.Event) error {
		gapBefore(e.Seq)
		a.apply(e)
		if e.Seq%chunkSize == 0 {
			a.bulk.absorb(a.model)
			a.Progress(Progress{Step: "events", Checked: e.Seq, Total: a.Seq})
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

func asText(definitions map[shop.Topic]any) map[shop.Topic]string {
	texts := make(map[shop.Topic]string, len(definitions))
	for topic, definition := range definitions {
		texts[topic] = shop.Describe(definition)
	}
	return texts
}
