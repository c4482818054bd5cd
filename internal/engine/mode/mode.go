// Package mode is the life of a shop on one server: the modes that it can be in, and one pure
// function that moves it between them. docs/internals/mechanisms.md draws it.
package mode

import "till/shop"

// A Mode is what a server believes of a shop.
type Mode string

// The modes. In the first four, the shop's row says that Redis decides.
const (
	// InRedis: all is well.
	InRedis Mode = "in Redis"
	// CutOff: Redis does not answer.
	CutOff Mode = "cut off"
	// Sealed: some server has begun a recovery.
	Sealed Mode = "sealed"
	// Broken: Redis answers, but its state cannot be used.
	Broken Mode = "broken"

	// InLedger: a sync shop's epoch is fenced, and Postgres decides.
	InLedger Mode = "in the ledger"
	// Closed: an async shop's epoch is fenced, and nobody decides until Redis is loaded.
	Closed Mode = "closed"

	// NewFormat: a later release has stored what this one must not touch.
	NewFormat Mode = "in a new format"
	// Foreign: Redis has this shop's id for another ledger.
	Foreign Mode = "foreign"
	// Halted: the ledger has lost commits.
	Halted Mode = "halted"
	// Gone: the ledger no longer has the shop.
	Gone Mode = "gone"
)

// WatchesRedis reports whether news from Redis matters in the mode.
func (m Mode) WatchesRedis() bool { return m == InRedis || m == CutOff || m == Sealed || m == Broken }

// An Observation is something that a server has seen.
type Observation string

// What the shop's row can show. "Anew" means under another epoch or decider than before.
const (
	RowUnchanged  Observation = "the row names the same decider"
	RowOpenedAnew Observation = "the row lets Redis decide anew"
	RowFencedAnew Observation = "the row is fenced anew"
	RowHalted     Observation = "the row is halted"
	RowBehind     Observation = "the row lacks what was once committed"
	RowNew        Observation = "the row has a new format"
	RowMissing    Observation = "there is no row"
	LeaseOver     Observation = "no server has a lease on a recovery"
)

// RequestWaits means that a request is held up, and that no recovery is running on this server.
const RequestWaits Observation = "a request is waiting for the shop to change hands"

// What Redis can show.
const (
	RedisGood    Observation = "Redis is fit to decide"
	ProbeFailed  Observation = "a look at Redis got no answer"
	CallsFail    Observation = "requests have failed in Redis for a while"
	RedisSealed  Observation = "the epoch is sealed"
	RedisBroken  Observation = "the epoch is behind, diverged or short of a key"
	RedisForeign Observation = "the keys are another ledger's"
	RedisNew     Observation = "the keys have a new format"
)

// An Action is work that a server must start. It is asked for again until the mode changes.
type Action string

// The actions.
const (
	Nothing Action = ""
	// Recover replaces an epoch that has failed.
	Recover Action = "recover"
	// RecoverIfLeft does so only if the server that sealed the epoch does not finish.
	RecoverIfLeft Action = "recover if left"
	// FenceBlind hands a sync shop to the ledger, without a word from Redis.
	FenceBlind Action = "fence blind"
	// Reload loads a new epoch, although none has just failed.
	Reload Action = "reload"
	// RecordHalt tells the other servers of lost commits.
	RecordHalt Action = "record the halt"
)

// Next returns the mode that follows an observation, and what to do about it.
func Next(now Mode, durability shop.Durability, seen Observation) (Mode, Action) {
	if now == Gone {
		return Gone, Nothing
	}
	switch seen {
	case RowUnchanged:
		return now, Nothing
	case RowOpenedAnew:
		return InRedis, Nothing
	case RowFencedAnew:
		if durability == shop.Sync {
			return InLedger, Nothing
		}
		return Closed, Nothing
	case RowHalted:
		return Halted, Nothing
	case RowBehind:
		return Halted, RecordHalt
	case RowNew:
		return NewFormat, Nothing
	case RowMissing:
		return Gone, Nothing
	case LeaseOver:
		if now == InLedger || now == Closed || now == Foreign {
			return now, Reload
		}
		return now, Nothing
	case RedisForeign, RedisNew:
		return disowned(now, seen), Nothing
	case RedisGood, ProbeFailed, CallsFail, RedisSealed, RedisBroken, RequestWaits:
		if now.WatchesRedis() {
			return afterRedis(now, durability, seen)
		}
	}
	return now, Nothing
}

// disowned is the mode of a shop whose keys are not this server's to touch.
func disowned(now Mode, seen Observation) Mode {
	switch {
	case now == Halted || now == NewFormat:
		return now
	case seen == RedisForeign:
		return Foreign
	default:
		return NewFormat
	}
}

func afterRedis(now Mode, durability shop.Durability, seen Observation) (Mode, Action) {
	noNews := seen == ProbeFailed || seen == RequestWaits
	switch {
	case durability == shop.Async && (seen == ProbeFailed || seen == CallsFail):
		return CutOff, Nothing // Redis may hold confirmed orders, so the shop waits for it.
	case seen == CallsFail:
		return CutOff, FenceBlind
	case seen == RedisBroken, now == Broken: // A head that looks good does not mend what is behind it.
		return Broken, Recover
	case seen == RedisSealed, now == Sealed && noNews:
		return Sealed, RecoverIfLeft
	case now == CutOff && noNews && durability == shop.Sync:
		return CutOff, FenceBlind
	case noNews:
		return now, Nothing // An idle shop loses nothing by waiting for its first request.
	default:
		return InRedis, Nothing
	}
}
