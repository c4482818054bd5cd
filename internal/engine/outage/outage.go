// Package outage names the reasons why a shop cannot answer for now.
package outage

import "errors"

// An Error has a text that is fit for a client. Like any error that is no *shop.Refusal, it leaves
// the outcome of the request unknown.
type Error string

func (e Error) Error() string { return string(e) }

// The reasons.
const (
	ErrBusy       Error = "too many requests are waiting for this shop"
	ErrTimeout    Error = "the request took too long"
	ErrUnanswered Error = "a reply from Redis was lost, so the request may have taken effect"
	ErrRedisDown  Error = "Redis is not available, and this shop is async"
	ErrRebuilding Error = "the shop is being rebuilt in Redis"
	ErrLedgerDown Error = "Postgres is not available"
	ErrOutboxFull Error = "the outbox is full, because the ledger has fallen behind"
	ErrClock      Error = "this server's clock is more than 2 s from its store's"
	ErrFeedBusy   Error = "too many readers are waiting for the feed during a rush"
	ErrPollsBusy  Error = "too many tickets are waiting for Postgres"
	ErrRestless   Error = "the shop kept changing its day or its epoch, or erasing customers, during the audit; run it again"
	ErrGone       Error = "the shop is no longer in the ledger"
	ErrHalted     Error = "the shop is halted, because its ledger is behind what it once committed; " +
		"restore a newer backup, or run till rebuild --accept-ledger-loss"
	ErrForeign Error = "this shop's id belongs to another database in this Redis; give this server a Redis of its own, " +
		"or, if this database replaces that one, run till rebuild --accept-new-ledger"
	ErrNotInLedger Error = "the ledger has no such order, but Redis, which is not available, may have"
	ErrNoRedis     Error = "Redis does not answer, and may hold confirmed orders; " +
		"bring it back, or run till rebuild --accept-redis-loss"
)

// WithoutRedis reports whether a read may fall back on the ledger, marked stale.
func WithoutRedis(err error) bool {
	return errors.Is(err, ErrRedisDown) || errors.Is(err, ErrRebuilding)
}
