package engine

import "errors"

// An UnavailableError has a text that is fit for a client. Like any error that is no
// *shop.Refusal, it leaves the outcome of the request unknown.
type UnavailableError string

func (u UnavailableError) Error() string { return string(u) }

// ErrBusy means that the shop's queue is full.
const ErrBusy UnavailableError = "too many requests are waiting for this shop"

const (
	errTimeout    UnavailableError = "the request took too long"
	errUnanswered UnavailableError = "a reply from Redis was lost, so the request may have taken effect"
	errRedisDown  UnavailableError = "Redis is not available, and this shop is async"
	errRebuilding UnavailableError = "the shop is being rebuilt in Redis"
	errLedgerDown UnavailableError = "Postgres is not available"
	errOutboxFull UnavailableError = "the outbox is full, because the ledger has fallen behind"
	errClock      UnavailableError = "this server's clock is more than 2 s from its store's"
	errHalted     UnavailableError = "the shop is halted, because its ledger is behind what it once committed; " +
		"restore a newer backup, or run till rebuild --accept-ledger-loss"
	errNotInLedger UnavailableError = "the ledger has no such order, but Redis, which is not available, may have"
	errNoRedis     UnavailableError = "Redis does not answer, and may hold confirmed orders; " +
		"bring it back, or run till rebuild --accept-redis-loss"
)

// errLost means that a position will never be committed. What was decided there never happened.
var errLost = errors.New("the position was lost in a failover")

// withoutRedis reports whether a read may fall back on the ledger, marked stale.
func withoutRedis(err error) bool {
	return errors.Is(err, errRedisDown) || errors.Is(err, errRebuilding)
}
