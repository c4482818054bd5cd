package lua

import (
	"context"
	"fmt"

	"github.com/redis/rueidis"

	"till/shop"
)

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

// Decide takes one step in Redis. The step's entry, if any, is also returned in its packed form.
func (s *Store) Decide(ctx context.Context, space Keyspace, call Call) (shop.Step, PackedEntry, error) {
	message, err := s.run(ctx, decideScript, space.keys, rueidis.BinaryString(packCall(call)))
	if err != nil {
		return shop.Step{}, PackedEntry{}, err
	}
	reply, err := message.AsStrSlice()
	switch {
	case err != nil:
		return shop.Step{}, PackedEntry{}, err
	case reply[0] == "clock":
		return shop.Step{}, PackedEntry{}, ErrClock
	case reply[0] != "decided":
		return shop.Step{}, PackedEntry{}, fmt.Errorf("%w: %s", ErrBroken, reply[0])
	}
	return decodeStep(reply[1], reply[2], reply[3], call.Now)
}

func decodeStep(headJSON, entry, outcomes string, now shop.Instant) (step shop.Step, packed PackedEntry, err error) {
	head, err := decodeHead(headJSON)
	if err != nil {
		return step, packed, err
	}
	step.Head, step.MoreDue = head.Head, head.HoldsDue(max(now, head.Clock))
	var events []shop.Event
	if entry != "" {
		if packed, err = readPackedEntry(entry); err != nil {
			return step, packed, err
		}
		if step.Entry, err = packed.unpack(); err != nil {
			return step, packed, err
		}
		events = step.Entry.Events
	}
	if outcomes != "" {
		r := newReader(outcomes)
		step.Outcomes = readList(r, func() shop.Outcome { return r.outcome(events) })
		err = r.err
	}
	return step, packed, err
}
