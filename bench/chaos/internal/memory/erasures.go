package memory

import (
	"context"
	"slices"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// An erasure is whole in the commit of its event, and orphans keep no names. So none is ever unfinished,
// and a stranger leaves nothing to erase.

// Customer is part of backend.Ledger, like the rest.
func (c *LedgerClient) Customer(ctx context.Context, number int32, customer string) (*post.CustomerRead, error) {
	return lookUp(ctx, c, "customer", number, func(r *chain) *post.CustomerRead { return r.Customer(customer) })
}

func (c *LedgerClient) HasErasure(ctx context.Context, number int32, alias string) (bool, error) {
	return lookUp(ctx, c, "erasure", number, func(r *chain) bool {
		return slices.ContainsFunc(r.events, func(e *event.Event) bool { return e.Erasure != nil && e.Erasure.Alias == alias })
	})
}

func (*LedgerClient) UnfinishedErasure(context.Context, int32, string) (string, error) {
	return "", nil
}

func (*LedgerClient) FinishErasures(context.Context, int32, bool, func()) error { return nil }

func (*LedgerClient) FoundStranger(context.Context, int32, string, shop.Key) (bool, error) {
	return false, nil
}

func (*LedgerClient) EraseStranger(context.Context, shop.Ref, string, string, shop.Key, shop.Instant) error {
	return nil
}
