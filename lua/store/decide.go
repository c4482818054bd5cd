package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/rueidis"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Decide takes one step in Redis. The step's entry, if any, is also returned in its packed form.
func (s *Store) Decide(ctx context.Context, space Keyspace, call Call) (post.Step, PackedEntry, error) {
	step, entry, err := s.decide(ctx, decideScript, space, call)
	if !isOutOfMemory(err) {
		return step, entry, err
	}
	// Ending a period, a hold or a wait is what frees memory, so it must not wait for any.
	upkeep := *call.Batch
	upkeep.Requests, call.Batch = upkeep.Requests[:upkeep.Upkeep], &upkeep
	if slices.ContainsFunc(upkeep.Requests, givesATurn) {
		upkeep.Requests, upkeep.LookedAt = nil, ""
	}
	step, entry, upkeepErr := s.decide(ctx, upkeepScript, space, call)
	needsALook := step.Due.Waitlists && !call.Looked || step.Due.Close && call.Closes == 0
	if upkeepErr != nil || step.Entry == nil && !step.Due.More && !needsALook {
		return post.Step{}, PackedEntry{}, err
	}
	return step, entry, nil
}

func givesATurn(request post.Request) bool {
	return slices.ContainsFunc(request.Choices[0].Drafts, func(draft post.Draft) bool { return draft.Type == event.OrderHeld })
}

func isOutOfMemory(err error) bool {
	refusal, ok := errors.AsType[*rueidis.RedisError](err)
	return ok && strings.HasPrefix(refusal.Error(), "OOM")
}

func (s *Store) decide(ctx context.Context, script *rueidis.Lua, space Keyspace, call Call) (step post.Step, packed PackedEntry, err error) {
	w := callWriters.Get().(*callWriter)
	arguments := w.arguments(&call, s.ledger(), space.Shop.Number)
	message, err := s.run(ctx, script, space.keys, arguments...)
	if err != nil {
		return step, packed, err
	}
	defer w.release()
	reply, err := message.AsStrSlice()
	if err != nil {
		return step, packed, err
	} else if reply[0] != "decided" {
		return step, packed, refusalFor(reply[0])
	}
	head, err := decodeHead(reply[1])
	if err != nil {
		return step, packed, err
	}
	decision, _, err := readDecision(reply[3])
	if err != nil {
		return step, packed, err
	}
	step = post.Step{
		Head: head.Head, Verdicts: decision.Verdicts, Edition: head.edition,
		NextExpiry: head.NextExpiry, Full: head.IsFull(call.Committed, call.OutboxCap),
	}
	step.Due = post.Due{
		Close: !head.Rolling && (head.closing || call.Today > head.Day), Waitlists: head.WaitlistsDue(decision.At),
		More: head.Rolling || head.HoldsDue(decision.At) && !call.HoldsPaused && !step.Full,
	}
	if step.Fresh, err = readRemarks(reply[4], call.Requests, step.Verdicts); err != nil || reply[2] == "" {
		return step, packed, err
	}
	if packed, err = readLabel(reply[2]); err != nil {
		return step, packed, err
	}
	step.Entry, err = packed.label.entryOf(&decision, call.Requests)
	packed.rest, packed.unpacked = reply[3]+arguments[2], step.Entry
	return step, packed, err
}

func refusalFor(reason string) error {
	switch reason {
	case "clock":
		return ErrClock
	case "foreign":
		return ErrForeign
	case "sealed":
		return ErrSealed
	default:
		return fmt.Errorf("%w: %s", ErrBroken, reason)
	}
}

// readRemarks gives each verdict the bounds that it broke, and returns the fresh definitions.
func readRemarks(packed string, requests []post.Request, verdicts []post.Verdict) (fresh map[shop.Topic]shop.Defined, err error) {
	r := newReader(packed)
	broken := make([]int, r.array())
	for i := range broken {
		broken[i] = int(r.number())
	}
	for i := range verdicts {
		failed := verdicts[i].Choice - 1
		if verdicts[i].Choice == 0 && verdicts[i].Ask == "" {
			failed = len(requests[i].Choices)
		}
		if failed > 0 {
			verdicts[i].Broken, broken = broken[:failed], broken[failed:]
		}
	}
	for range r.array() / 2 {
		if fresh == nil {
			fresh = map[shop.Topic]shop.Defined{}
		}
		topic := shop.ParseTopic(strings.Clone(r.text()))
		if fresh[topic], err = unpackDefinition(topic, r.text()); err != nil {
			return nil, err
		}
	}
	return fresh, r.err
}
