package lua

import (
	"time"

	"till/shop"
)

// maxOutboxBytes bounds what a shop's outbox takes in Redis, and so in a server that relays it.
const maxOutboxBytes = 128 << 20

// A Call is a batch, and what the script needs to know that it may decide it.
type Call struct {
	shop.Batch
	Settings shop.Settings
	// Known is the newest position that the caller has seen anywhere. A Redis behind it refuses.
	Known shop.Position
	// Committed is the last event that the caller knows to be in the ledger.
	Committed int64
	// OutboxCap is how many uncommitted events there may be before writes are refused.
	OutboxCap int64
}

// A callHeader is the first argument of decide.lua. lib/call.lua describes it.
type callHeader struct {
	SentAt       int64        `msgpack:"sent_at"`
	Now          shop.Instant `msgpack:"now"`
	Today        shop.Day     `msgpack:"today"`
	Token        string       `msgpack:"token"`
	KnownEntry   int64        `msgpack:"known_entry"`
	KnownToken   string       `msgpack:"known_token"`
	CommittedSeq int64        `msgpack:"committed_seq"`
	OutboxEvents int64        `msgpack:"outbox_events"`
	OutboxBytes  int64        `msgpack:"outbox_bytes"`
	PeriodLength shop.Instant `msgpack:"period_length"`
	Features     []string     `msgpack:"features"`
	Ledger       string       `msgpack:"ledger"`
	Shop         int32        `msgpack:"shop"`
	Paused       shop.Paused  `msgpack:"paused"`
	OutOfMemory  bool         `msgpack:"out_of_memory,omitempty"`
}

func (c *Call) header(ledger string, number int32) *callHeader {
	return &callHeader{
		SentAt: time.Now().UnixMilli(), Now: c.Now, Today: c.Today, Token: c.Token, Paused: c.Paused,
		KnownEntry: c.Known.Entry, KnownToken: c.Known.Token, CommittedSeq: c.Committed,
		OutboxEvents: c.OutboxCap, OutboxBytes: maxOutboxBytes,
		PeriodLength: c.Settings.PeriodLength(), Features: shop.Features(), Ledger: ledger, Shop: number,
	}
}
