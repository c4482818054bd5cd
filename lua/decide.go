package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/rueidis"

	"till/shop"
)

// Decide takes one step in Redis. The step's entry, if any, is also returned in its packed form.
func (s *Store) Decide(ctx context.Context, space Keyspace, call Call) (shop.Step, PackedEntry, error) {
	header := call.header(s.ledger(), space.shop)
	step, entry, err := s.decide(ctx, decideScript, space, header, call.Requests)
	if !isOutOfMemory(err) {
		return step, entry, err
	}
	// Ending a period or a hold is what frees memory, so it must not wait for any.
	header.OutOfMemory = true
	step, entry, upkeepErr := s.decide(ctx, upkeepScript, space, header, nil)
	if upkeepErr != nil || entry.rest == "" && !step.MoreDue {
		return shop.Step{}, PackedEntry{}, err
	}
	return step, entry, nil
}

func isOutOfMemory(err error) bool {
	refusal, ok := errors.AsType[*rueidis.RedisError](err)
	return ok && strings.HasPrefix(refusal.Error(), "OOM")
}

func (s *Store) decide(
	ctx context.Context, script *rueidis.Lua, space Keyspace, header *callHeader, requests []shop.Request,
) (shop.Step, PackedEntry, error) {
	packedHeader, headerErr := pack(header)
	packedRequests, requestsErr := packRequests(requests)
	brought, broughtErr := packBrought(requests)
	if err := errors.Join(headerErr, requestsErr, broughtErr); err != nil {
		return shop.Step{}, PackedEntry{}, err
	}
	message, err := s.run(ctx, script, space.keys, packedHeader, packedRequests, brought)
	if err != nil {
		return shop.Step{}, PackedEntry{}, err
	}
	reply, err := message.AsStrSlice()
	if err == nil {
		err = refusalIn(reply)
	}
	if err != nil {
		return shop.Step{}, PackedEntry{}, err
	}
	decided := decision{head: reply[1], label: reply[2], minutes: reply[3]}
	return decided.read(requests, packedRequests, header)
}

func refusalIn(reply []string) error {
	switch reason := reply[0]; reason {
	case "decided":
		return nil
	case "clock":
		return ErrClock
	case "foreign":
		return ErrForeign
	case "sealed":
		return ErrSealed
	case "newer":
		return shop.CheckNeeds(reply[1:])
	default:
		return fmt.Errorf("%w: %s", ErrBroken, reason)
	}
}

// A decision is what decide.lua replies. The caller has the requests, so it does not repeat them.
type decision struct{ head, label, minutes string }

func (d decision) read(requests []shop.Request, packedRequests string, call *callHeader) (step shop.Step, packed PackedEntry, err error) {
	head, err := decodeHead(d.head)
	if err != nil {
		return step, packed, err
	}
	now := max(call.Now, head.Clock)
	step.NextExpiry = head.NextExpiry
	step.Head, step.Stalled = head.Head, head.LinesDue(now) && d.label == ""
	step.MoreDue = head.Rolling || head.HoldsDue(now) && !call.Paused.Holds && d.label != "" || head.LinesDue(now) && !step.Stalled
	if d.label != "" {
		if packed, err = readPackedEntry(d.label); err != nil {
			return step, packed, err
		}
	}
	m, _, err := unpackMinutes(d.minutes)
	if err != nil {
		return step, packed, err
	}
	m.Requests = requests
	entry, outcomes, err := packed.label.narrate(m)
	step.Outcomes = outcomes
	if d.label != "" {
		step.Entry, packed.unpacked, packed.rest = entry, entry, d.minutes+packedRequests
	}
	return step, packed, err
}
