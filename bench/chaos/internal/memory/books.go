package memory

import (
	"context"
	"maps"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
	"till/shop/shoptest"
)

// books are what either store has of a shop.
type books struct{ *shoptest.Model }

// stateFor returns the part that a batch names, so a step changes nothing until its entry is applied.
func (b books) stateFor(batch *post.Batch) *post.State {
	state, named := post.NewState(b.Settings, b.Head), batch.Names()
	now := state.Time(batch)
	overdue := b.overdue(now, 1, 1)
	state.Unsettled, state.Pending = len(overdue.Unsettled) > 0, len(overdue.Pending)+len(overdue.Waiters) > 0
	state.Overdue = first(b.HoldsEndingBy(now), post.ExpiriesPerStep)
	for _, id := range slices.Concat(state.Overdue, named.Orders) {
		if order := b.Orders[id]; order != nil {
			state.Orders[id], named.Accounts = order, append(named.Accounts, post.NamesCarriedBy(order)...)
		}
	}
	for _, topic := range named.Topics {
		state.Definitions[topic] = b.Defined(topic)
	}
	for _, digest := range named.Keys {
		if period, used := b.State.Keys[digest]; used {
			state.Keys[digest] = period
		}
	}
	for waiter, order := range b.waiting(named.Waiters) {
		state.Waiters[waiter] = order.ID
	}
	for _, name := range named.Accounts {
		state.Accounts[name] = b.Value(name)
	}
	return state
}

func (b books) apply(entry *event.Entry) {
	for i := range entry.Events {
		b.Apply(&entry.Events[i])
	}
	b.Head = entry.Advance(b.Head)
}

// Working returns all that Redis needs to decide.
func (b books) Working() *event.Effects {
	working := event.NewEffects()
	for name, value := range b.State.Accounts {
		isInWindow := name.Day >= b.Settings.WindowStart(b.Head.Day)
		if use := name.Kind.Use(); value != 0 && (use == account.Guard || use == account.Ranking && isInWindow) {
			working.Post(name, value)
		}
	}
	for digest, period := range b.State.Keys {
		if period >= b.Head.Period-1 {
			working.Keys[digest] = period
		}
	}
	maps.Copy(working.Definitions, b.State.Definitions)
	maps.Copy(working.Open, b.State.Open)
	return working
}

func (b books) waiting(waiters []shop.Waiter) map[shop.Waiter]*shop.Order {
	found := map[shop.Waiter]*shop.Order{}
	for _, e := range b.State.Open {
		if len(waiters) > 0 && e.Order.Status == shop.Waiting && slices.Contains(waiters, e.Order.Waiter()) {
			found[e.Order.Waiter()] = e.Order
		}
	}
	return found
}

func (b books) holdsEndingBy(at shop.Instant) (holds []*shop.Order) {
	for _, id := range b.HoldsEndingBy(at) {
		holds = append(holds, b.Orders[id])
	}
	return holds
}

// nextExpiry is zero if there is no hold.
func (b books) nextExpiry() (next shop.Instant) {
	for _, e := range b.State.Open {
		if e.Order.Status == shop.Held && (next == 0 || e.Order.ExpiresAt < next) {
			next = e.Order.ExpiresAt
		}
	}
	return next
}

func (b books) standings(tickets []shop.Ticket, shown func(*shop.Order) bool) []shop.Standing {
	standings := make([]shop.Standing, len(tickets))
	for i, ticket := range tickets {
		if order := b.Orders[ticket.Order]; order != nil && order.Wait != nil && shown(order) {
			standings[i] = b.Standing(order)
		}
	}
	return standings
}

// A reader is the post.Reader of the books at the end of a link. It goes through every order, where the
// real stores have indexes and timers.
type reader struct{ link Link[books] }

func (r reader) Read(ctx context.Context, topics []shop.Topic, names []account.Name) ([]shop.Defined, []int64, error) {
	definitions, values := make([]shop.Defined, len(topics)), make([]int64, len(names))
	err := r.link(ctx, "read", func(b books) error {
		for i, topic := range topics {
			definitions[i] = b.Defined(topic)
		}
		for i, name := range names {
			values[i] = b.Value(name)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return definitions, values, nil
}

func (r reader) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	return ask(ctx, r.link, "waiting", func(b books) (map[shop.Waiter]*shop.Order, error) { return b.waiting(waiters), nil })
}

func (r reader) Low(ctx context.Context, _ string, limit int) ([]string, error) {
	return ask(ctx, r.link, "low", func(b books) (low []string, _ error) {
		for _, item := range b.Items() {
			if to := item.Definition.RestockTo; to != nil && !item.Definition.Unlimited && !item.Definition.ByLocation && item.Stock.Available+item.Stock.Held < *to {
				low = append(low, item.SKU)
			}
		}
		slices.Sort(low)
		return first(low, limit), nil
	})
}

func (r reader) BestSellers(ctx context.Context, day shop.Day, limit int) ([]shop.BestSeller, error) {
	return ask(ctx, r.link, "best sellers", func(b books) ([]shop.BestSeller, error) {
		units := map[string]int64{}
		for _, item := range b.Items() {
			units[item.SKU] = b.State.Accounts[account.Units.On(day, item.SKU)]
		}
		return b.Rank(units, limit), nil
	})
}

func (r reader) HoldsEndingBy(ctx context.Context, at shop.Instant, visit func([]*shop.Order) error) error {
	holds, err := ask(ctx, r.link, "holds", func(b books) ([]*shop.Order, error) { return b.holdsEndingBy(at), nil })
	if err != nil {
		return err
	}
	return visit(holds)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
