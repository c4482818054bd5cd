package memory

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"till/lua/store"
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

const (
	maxClockSkew = 2 * time.Second
	barLasts     = 3 * time.Second
)

type epochState int

const (
	loading epochState = iota
	open
	sealed
)

// An epoch is what the scripts keep under one Keyspace.
type epoch struct {
	books
	state   epochState
	loaded  int // Chunks.
	outbox  []*event.Entry
	trimmed shop.Position
	closing shop.Day // The last day that any server has called over.
	bar     *bar
}

// A bar keeps a customer as they are, while the ledger is asked what their erasure must know.
type bar struct {
	customer, alias string
	seq             int64
	endsAt          time.Time
}

func (e *epoch) clone() *epoch {
	clone := *e
	clone.books, clone.outbox = books{e.Clone()}, slices.Clone(e.outbox)
	return &clone
}

// unfit says why the epoch, which may be nil, cannot decide.
func (e *epoch) unfit() error {
	switch {
	case e == nil:
		return fmt.Errorf("%w: its head is lost", store.ErrBroken)
	case e.state != open:
		return store.ErrSealed
	default:
		return nil
	}
}

func (e *epoch) head(now shop.Instant) store.Head {
	head := store.Head{Head: e.Head, TrimmedEntry: e.trimmed.Entry, TrimmedSeq: e.trimmed.Seq, NextExpiry: e.nextExpiry()}
	if e.waitlistsAreDue(now) {
		head.NextLook = now
	}
	return head
}

// decide is decide.lua.
func (e *epoch) decide(call store.Call, sentAt time.Time) (step post.Step, err error) {
	switch known := call.Known; {
	case known.Entry > e.Head.Entry || known.Entry == e.Head.Entry && known.Token != e.Head.Token:
		return step, fmt.Errorf("%w: behind", store.ErrBroken)
	case time.Since(sentAt).Abs() > maxClockSkew:
		return step, store.ErrClock
	}
	if e.bar != nil && !sentAt.Before(e.bar.endsAt) {
		e.bar = nil
	}
	if call.Today > e.Head.Day {
		e.closing = e.Head.Day
	}
	isFull := func() bool { return e.Head.Seq-max(call.Committed, e.trimmed.Seq) >= call.OutboxCap }

	// A request that only Redis would hold back is posted with no plan, which still checks its key.
	batch, questions := *call.Batch, make([]post.Question, len(call.Requests))
	batch.Today, batch.HoldsPaused, batch.Requests = max(batch.Today, e.closing+1), batch.HoldsPaused || isFull(), slices.Clone(batch.Requests)
	for i := range batch.Requests {
		if questions[i] = e.question(&batch.Requests[i], isFull()); questions[i] != "" {
			batch.Requests[i].Plan = &post.Plan{}
		}
	}
	state := e.stateFor(&batch)
	for _, request := range batch.Requests { // It has only the finished orders that it has changed itself.
		if target := request.Target; target != nil && target.Read != nil && !target.Read.Fenced && !target.Read.Order.Status.IsOpen() {
			state.Orders[request.Buyer.ID] = cmp.Or(state.Orders[request.Buyer.ID], target.Read.Order)
		}
	}
	if step, err = state.Post(&batch); err != nil {
		return step, err
	}
	if step.Entry != nil {
		e.apply(step.Entry)
		e.Foresee(step.Outlook)
		e.outbox = append(e.outbox, step.Entry)
	}
	for i := range step.Verdicts {
		step.Verdicts[i].Ask = cmp.Or(step.Verdicts[i].Ask, questions[i])
		e.moveBar(&call.Requests[i], step.Verdicts[i].Ask, sentAt)
	}
	now := state.Time(&batch)
	head := e.head(now)
	step.NextExpiry, step.Full = head.NextExpiry, isFull()
	step.Due.Waitlists, step.Due.More = head.WaitlistsDue(now), head.HoldsDue(now) && !call.HoldsPaused && !step.Full
	return step, nil
}

func (e *epoch) question(request *post.Request, isFull bool) post.Question {
	switch erasure := request.Erasure; {
	case isFull && request.Writes:
		return post.ForRoom
	case erasure == nil && e.bar != nil && e.bar.customer == request.Buyer.Customer:
		return post.Later
	case erasure == nil:
		return ""
	case e.bar != nil && e.bar.alias != erasure.Alias:
		return post.Later
	case e.bar == nil || erasure.Read == nil || erasure.Read.Epoch != e.Head.Epoch || erasure.Read.Seq < e.bar.seq:
		return post.ForCustomer
	default:
		return ""
	}
}

func (e *epoch) moveBar(request *post.Request, asked post.Question, sentAt time.Time) {
	switch {
	case request.Erasure == nil:
	case asked == "":
		e.bar = nil
	case asked == post.ForCustomer && e.bar == nil:
		e.bar = &bar{request.Buyer.Customer, request.Erasure.Alias, e.Head.Seq, sentAt.Add(barLasts)}
	}
}
