package engine

import "errors"

// Unavailable is an error whose text is fit for a client. Like any error that is no
// *shop.Refusal, it leaves the outcome of the request unknown.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

const (
	errBusy       Unavailable = "too many requests are waiting for this shop"
	errTimeout    Unavailable = "the request took too long"
	errUnanswered Unavailable = "a reply from Redis was lost, so the request may have taken effect"
	errRedisDown  Unavailable = "Redis is not available, and this shop is async"
	errRebuilding Unavailable = "the shop is being rebuilt in Redis"
	errLedgerDown Unavailable = "Postgres is not available"
	errOutboxFull Unavailable = "the outbox is full, because the ledger has fallen behind"
	errClock      Unavailable = "this server's clock is more than 2 s from its store's"
	errHalted     Unavailable = "the shop is halted, because its ledger is behind what it once committed; " +
		"restore a newer backup, or run till rebuild --accept-ledger-loss"
	errNotInLedger Unavailable = "the ledger has no such order, but Redis, which is not available, may have"
	errNoRedis     Unavailable = "Redis does not answer, and may hold confirmed orders; " +
		"bring it back, or run till rebuild --accept-redis-loss"
)

// errLost means that a position will never be committed. What was decided there never happened.
var errLost = errors.New("the position was lost in a failover")

// withoutRedis reports whether a read may fall back on the ledger, marked stale.
func withoutRedis(err error) bool {
	return errors.Is(err, errRedisDown) || errors.Is(err, errRebuilding)
}
