package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// Reading returns the Read of a post.Reader, for a shop as it is committed.
func (l *Ledger) Reading(number int32) post.Read {
	return func(ctx context.Context, topics []shop.Topic, names []account.Name) ([]shop.Defined, []int64, error) {
		defined, accounts := map[shop.Topic]shop.Defined{}, map[account.Name]int64{}
		err := l.pools.Reads.AtOnce(ctx, func(batch *pgx.Batch) {
			queueDefined(batch, number, topics, defined)
			queueAccounts(batch, number, names, accounts)
		})
		return inOrder(defined, topics), inOrder(accounts, names), err
	}
}

func inOrder[K comparable, V any](found map[K]V, keys []K) []V {
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = found[key]
	}
	return values
}
