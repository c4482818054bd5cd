package memory

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"till/ledger"
	"till/shop"
	"till/shop/event"
)

// Rows returns those of all shops.
func (l *Ledger) Rows() (rows []ledger.ShopRow) {
	for _, r := range l.shops {
		rows = append(rows, r.read())
	}
	return rows
}

// Lacks reports whether Redis's mark shows that the ledger has lost commits of a shop.
func (l *Ledger) Lacks(redis *Redis, ref shop.Ref) bool {
	r, mark := l.shops[ref.Number-1], redis.anchor(ref.ID).mark
	return mark.Entry > 0 && mark.Epoch > r.row.LostEpoch && !r.has(mark)
}

// Audit says how a Redis is not at rest with the ledger: deciding every shop from the same state, with
// nothing left in any outbox.
func (l *Ledger) Audit(redis *Redis) error {
	for _, r := range l.shops {
		epochs := redis.anchor(r.row.ID).epochs
		e := epochs[r.row.Head.Epoch]
		if r.row.DecidedBy != shop.ByRedis || e.unfit() != nil || e.Head.Position != r.row.Head.Position {
			return fmt.Errorf("%s: Redis is not deciding at the ledger's head", r.row.ID)
		}
		for number, each := range epochs {
			if each != nil && len(each.outbox) > 0 {
				return fmt.Errorf("%s: the outbox of epoch %d still has %d entries", r.row.ID, number, len(each.outbox))
			}
		}
		e.Settings = r.Settings
		got, want := e.Working(), r.Working()
		sameOrder := func(a, b *event.Event) bool { return reflect.DeepEqual(a.Order, b.Order) }
		if !maps.Equal(got.Accounts, want.Accounts) || !maps.Equal(got.Keys, want.Keys) ||
			!maps.EqualFunc(got.Open, want.Open, sameOrder) || !reflect.DeepEqual(got.Definitions, want.Definitions) {
			return fmt.Errorf("%s: Redis has another state than the ledger", r.row.ID)
		}
	}
	return nil
}

// A told is an entry in a trace.
type told struct{ *event.Entry }

func (t told) String() string {
	events := make([]string, len(t.Events))
	for i, e := range t.Events {
		if events[i] = fmt.Sprint(e.Seq, " ", e.Type); e.Order != nil {
			events[i] += " " + e.Order.Reference
		}
	}
	return fmt.Sprintf("entry %d of epoch %d (%.4s after %.4s): %s", t.Entry.Entry, t.Epoch, t.Token, t.Previous, strings.Join(events, ", "))
}
