package memory

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

func (b books) overdue(now shop.Instant, items, waiters int) post.Overdue {
	overdue := post.Overdue{Head: b.Head}
	for _, name := range slices.SortedFunc(maps.Keys(b.Outlook), func(x, y account.Name) int {
		return cmp.Or(cmp.Compare(b.Outlook[x], b.Outlook[y]), cmp.Compare(x.Subject, y.Subject))
	}) {
		if at := b.Outlook[name]; name.Kind == account.Due && at == account.Pending {
			overdue.Pending = first(append(overdue.Pending, name.Subject), items)
		} else if name.Kind == account.Due && at <= int64(now) {
			overdue.Unsettled = first(append(overdue.Unsettled, name.Subject), items)
		}
	}
	var runOut []*shop.Order
	for _, e := range b.State.Open {
		if order := e.Order; order.Status == shop.Waiting && order.Wait.Seconds == 0 && order.ExpiresAt <= now {
			runOut = append(runOut, order)
		}
	}
	slices.SortFunc(runOut, func(a, b *shop.Order) int {
		return cmp.Or(cmp.Compare(a.ExpiresAt, b.ExpiresAt), bytes.Compare(new(a.Waiter())[:], new(b.Waiter())[:]))
	})
	for _, order := range first(runOut, waiters) {
		overdue.Waiters = append(overdue.Waiters, order.Waiter())
	}
	return overdue
}

func (b books) waitlistsAreDue(now shop.Instant) bool {
	overdue := b.overdue(now, 1, 1)
	return len(overdue.Unsettled)+len(overdue.Pending)+len(overdue.Waiters) > 0
}

// queues returns them all, each from its front.
func (b books) queues() map[shop.Queue][]shop.Member {
	queues := map[shop.Queue][]shop.Member{}
	for _, e := range b.State.Open {
		if e.Order.Status == shop.Waiting {
			for _, member := range e.Order.Members() {
				queues[member.Queue] = append(queues[member.Queue], member)
			}
		}
	}
	for _, members := range queues {
		slices.SortFunc(members, shop.Member.Compare)
	}
	return queues
}

func (r reader) Overdue(ctx context.Context, now shop.Instant, items, waiters int) (post.Overdue, error) {
	return ask(ctx, r.link, "overdue", func(b books) (post.Overdue, error) { return b.overdue(max(now, b.Head.Clock), items, waiters), nil })
}

func (r reader) Listed(ctx context.Context, skus []string) ([]account.Name, error) {
	return ask(ctx, r.link, "listed", func(b books) (names []account.Name, _ error) {
		for _, accounts := range []map[account.Name]int64{b.State.Accounts, b.Outlook} {
			for name, value := range accounts {
				if sku, _ := shop.Unpair(name.Subject); name.Kind.IsListed() && value != 0 && slices.Contains(skus, sku) {
					names = append(names, name)
				}
			}
		}
		return names, nil
	})
}

func (r reader) Heads(ctx context.Context, waitlists []string) ([]shop.Member, error) {
	if len(waitlists) == 0 {
		return nil, nil
	}
	return ask(ctx, r.link, "heads", func(b books) (heads []shop.Member, _ error) {
		for queue, members := range b.queues() {
			if queue.Kind == shop.ByWant && slices.Contains(waitlists, queue.Name) {
				heads = append(heads, members[0])
			}
		}
		return heads, nil
	})
}

func (r reader) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	return ask(ctx, r.link, "fronts", func(b books) (map[shop.Queue][]shop.Member, error) {
		fronts := map[shop.Queue][]shop.Member{}
		for queue, members := range b.queues() {
			if lengths[queue] > 0 {
				fronts[queue] = first(members, lengths[queue])
			}
		}
		return fronts, nil
	})
}
