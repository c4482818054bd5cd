package post

import (
	"context"

	"till/shop"
	"till/shop/account"
)

// A Reader is what upkeep looks at in either store. Its answers need not agree with each other, or last:
// the plans that are made from them are bounded.
type Reader interface {
	// Read returns some definitions, and the values of some accounts.
	Read(ctx context.Context, topics []shop.Topic, names []account.Name) ([]shop.Defined, []int64, error)
	// Overdue returns up to so many items of each sort that are due a look, and waiters whose own time has run out.
	Overdue(ctx context.Context, now shop.Instant, items, waiters int) (Overdue, error)
	// Listed returns the accounts of the kinds that are listed which some items have, unless they are zero.
	Listed(ctx context.Context, skus []string) ([]account.Name, error)
	// Heads returns the first member of each want's queue in some waitlists.
	Heads(ctx context.Context, waitlists []string) ([]shop.Member, error)
	// Fronts returns up to so many members of each queue.
	Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error)
	// Waiting returns the orders of those of the waiters who still wait.
	Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error)
	// Low lists the first items that are below their restock_to. It may pass over those before a SKU.
	Low(ctx context.Context, from string, limit int) ([]string, error)
	// BestSellers returns the ranking of the day that is being closed.
	BestSellers(ctx context.Context, day shop.Day, limit int) ([]shop.BestSeller, error)
}

// Overdue is what time, or a wake, has made due in the waitlists.
type Overdue struct {
	// Unsettled has the items whose outlook is out of date, longest first.
	Unsettled []string
	Pending   []string
	Waiters   []shop.Waiter
	// Head is the shop's, just before.
	Head shop.Head
}
