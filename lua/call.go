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
}

func (c *Call) header(ledger string) *callHeader {
	return &callHeader{
		SentAt: time.Now().UnixMilli(), Now: c.Now, Today: c.Today, Token: c.Token,
		KnownEntry: c.Known.Entry, KnownToken: c.Known.Token, CommittedSeq: c.Committed,
		OutboxEvents: c.OutboxCap, OutboxBytes: maxOutboxBytes,
		PeriodLength: c.Settings.PeriodLength(), Features: shop.Features(), Ledger: ledger,
	}
}

type broughtOrder struct {
	Order  string `msgpack:"order"` // Packed.
	Epoch  int64  `msgpack:"epoch"`
	Period int64  `msgpack:"period"`
}

// packBrought packs the finished orders that requests bring along, by the request's place from 1.
// They stay out of the entry, which has those that the script used among its minutes.
func packBrought(requests []shop.Request) (string, error) {
	brought := map[int]broughtOrder{}
	for i, request := range requests {
		command, ok := request.Command.(shop.OrderCommand)
		if !ok || command.Target().Read == nil {
			continue
		}
		read := command.Target().Read
		order, err := pack(read.Order)
		if err != nil {
			return "", err
		}
		brought[i+1] = broughtOrder{order, read.Epoch, read.Period}
	}
	return pack(brought)
}
