package post

import (
	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// Bounds on the holds that one step expires. lua/view/holds.lua has the same.
const (
	ExpiriesPerStep = 256
	expiredLines    = 512
)

// A State is the part of a shop that a batch names. It is how the ledger decides: Post is decide.lua in Go,
// but for what only Redis needs, since the shop's row is locked from the planning to the commit.
type State struct {
	Settings    shop.Settings
	Head        shop.Head
	Definitions map[shop.Topic]shop.Defined
	Accounts    map[account.Name]int64
	// Keys has the period in which each was last used.
	Keys map[shop.Digest]int64
	// Orders has the batch's targets, and the holds that are Overdue.
	Orders map[uuid.UUID]*shop.Order
	// Overdue lists the first ExpiriesPerStep holds that have run out, by expiry and then id.
	Overdue []uuid.UUID
	// Waiters has the order of each waiter that the batch names.
	Waiters map[shop.Waiter]uuid.UUID
	// Unsettled means that some outlook is out of date, and Pending that there are turns to give or waits to end.
	Unsettled, Pending bool

	batch    *Batch
	decision Decision
	outlook  map[account.Name]int64
	stopped  bool
}

// NewState returns one with nothing in it.
func NewState(settings shop.Settings, head shop.Head) *State {
	return &State{
		Settings: settings, Head: head, Definitions: map[shop.Topic]shop.Defined{}, Accounts: map[account.Name]int64{},
		Keys: map[shop.Digest]int64{}, Orders: map[uuid.UUID]*shop.Order{}, Waiters: map[shop.Waiter]uuid.UUID{},
	}
}

// Time returns the instant at which a batch is decided: a shop's clock never runs backwards.
func (s *State) Time(batch *Batch) shop.Instant { return max(s.Head.Clock, batch.Now) }

// Post takes one step. It changes the state, but leaves definitions and rankings as they are.
func (s *State) Post(batch *Batch) (Step, error) {
	head := s.Head
	s.batch, s.decision = batch, Decision{Stamp: Stamp{s.Time(batch), head.Day, head.Period}}
	var step Step
	switch closing := batch.Today > head.Day; {
	case closing && batch.Closes == head.Day:
		step.Fresh = s.postAll()
	case closing:
	case s.decision.At >= head.PeriodStart+s.Settings.PeriodLength():
		s.decision.Period++
	case batch.Closes != 0:
	case batch.LookedAt == "":
		if step.Due.More = s.expireOverdue(); !s.Unsettled && (batch.Looked || !s.Pending) {
			step.Fresh = s.postAll()
		}
	case batch.LookedAt == head.Token: // Expiries come last, or they would outdate the look.
		s.Unsettled, s.Pending = !batch.Settles, true
		step.Fresh = s.postAll()
		step.Due.More = s.expireOverdue()
	}

	entry, err := s.decision.Entry(batch.Requests, head.Seq, head.Token)
	if err != nil {
		return step, err
	}
	if len(entry.Events) > 0 || entry.Period != head.Period || entry.EarnRate != nil || s.outlook != nil {
		entry.Epoch, entry.Entry, entry.Token = head.Epoch, head.Entry+1, head.NextToken(batch.Token)
		step.Entry, s.Head = entry, entry.Advance(head)
	}
	step.Head, step.Verdicts, step.Outlook = s.Head, s.decision.Verdicts, s.outlook
	step.Due.Close, step.Due.Waitlists = batch.Today > s.Head.Day, s.Unsettled || s.Pending
	return step, nil
}

// postAll decides the requests as far as what they assume is so, and returns the definitions that are not.
func (s *State) postAll() (fresh map[shop.Topic]shop.Defined) {
	requests := s.batch.Requests
	if s.decision.At >= s.batch.Until {
		return nil
	}
	fresh = map[shop.Topic]shop.Defined{}
	for _, assumed := range s.batch.Assumed {
		if found := s.Definitions[assumed.Topic]; found.Version != assumed.Version {
			fresh[assumed.Topic], requests = found, requests[:min(len(requests), assumed.Request)]
		}
	}
	for i := range requests {
		verdict := s.post(&requests[i])
		if s.stopped {
			break
		}
		s.decision.Verdicts = append(s.decision.Verdicts, verdict)
	}
	return fresh
}

func (s *State) post(request *Request) (verdict Verdict) {
	// This comes first: a winner's retry after the sell-out must get its order.
	if period, used := s.Keys[request.Key.Digest]; used && period >= s.Head.Period-1 {
		return Verdict{Ask: ForKey}
	}
	if request.Target != nil {
		if verdict, settled := s.meetTarget(request); settled {
			return verdict
		}
	}
	if order := request.Waiting; order != nil && s.Waiters[order.Waiter()] != order.ID {
		return Verdict{Ask: ForOrder}
	}
	for place, choice := range request.Choices {
		broken, isUnsure := s.firstBroken(choice.Bounds, &request.Buyer)
		if broken >= 0 {
			verdict.Broken = append(verdict.Broken, broken)
			continue
		} else if s.stopped = isUnsure; isUnsure {
			return verdict
		}
		verdict.Choice, verdict.Values = place+1, s.take(choice, &request.Buyer)
		s.follow(choice, request)
		break
	}
	for _, name := range request.Reads {
		verdict.Values = append(verdict.Values, s.Accounts[request.Buyer.Own(name)])
	}
	return verdict
}

// meetTarget settles a request unless its order is as the plan assumed.
func (s *State) meetTarget(request *Request) (_ Verdict, settled bool) {
	target, order := request.Target, s.Orders[request.Buyer.ID]
	if order != nil && order.Status == shop.Held && order.ExpiresAt <= s.decision.At && !target.MayBeOverdue {
		if s.batch.HoldsPaused {
			return Verdict{Ask: Later}, true
		}
		s.expire(order)
		order = nil
	}
	isHeld := order != nil && order.Status == shop.Held
	switch read := target.Read; {
	case isHeld && target.Ends != "":
		s.useKey(request.Key)
		return Verdict{Choice: 1, Hold: order, Values: s.end(order, target.Ends)}, true
	case isHeld && (read == nil || read.Order.Version != order.Version || read.Order.ExpiresAt != order.ExpiresAt):
		return Verdict{Ask: ForHold, Hold: order}, true
	case order == nil || read == nil || read.Order.Version != order.Version || read.Order.Status != order.Status:
		return Verdict{Ask: ForOrder}, true
	case !order.Status.IsOpen() && (read.Epoch != s.Head.Epoch || read.Period != s.Head.Period || read.LastErasure != s.Head.LastErasure):
		return Verdict{Ask: ForOrder}, true
	default:
		return Verdict{}, false
	}
}

// firstBroken returns the place of the first bound that does not hold, or else -1, and whether it takes a look
// to be sure of that.
func (s *State) firstBroken(bounds []Bound, buyer *Buyer) (_ int, isUnsure bool) {
	for place := range bounds {
		holds := false
		switch bound := &bounds[place]; bound.Test {
		case Within:
			value := s.sum(buyer.Own(bound.Account), bound.Plus)
			holds = bound.Least <= value && value <= bound.Most
		case NotOwed:
			isAwaited := s.Accounts[awaited(bound.Account.Subject)] > 0
			holds, isUnsure = !isAwaited || !s.isOwed(bound.Account.Subject, bound.Least), isUnsure || isAwaited && s.Unsettled
		case NotWaiting:
			holds = s.Waiters[buyer.Waiter] == uuid.Nil
		case Never:
		}
		if !holds {
			return place, false
		}
	}
	return -1, isUnsure
}

func (s *State) sum(name account.Name, plus *account.Name) int64 {
	if plus == nil {
		return s.Accounts[name]
	}
	return s.Accounts[name] + s.Accounts[*plus]
}

// take makes a choice's postings and fills, and returns the amounts of the fills.
func (s *State) take(choice *Choice, buyer *Buyer) (filled []int64) {
	before := s.watch(choice)
	for _, posting := range choice.Postings {
		if use := posting.Account.Kind.Use(); use == account.Guard {
			s.Accounts[buyer.Own(posting.Account)] += posting.Amount
		} else if use == account.Outlook {
			s.foresee(map[account.Name]int64{posting.Account: s.Accounts[posting.Account] + posting.Amount})
		}
	}
	for _, fill := range choice.Fills {
		name := buyer.Own(fill.Account)
		amount := max(fill.Least, min(fill.Most, fill.Target-s.sum(name, fill.Plus)))
		s.Accounts[name], filled = s.Accounts[name]+amount, append(filled, amount)
		if fill.Also != nil {
			s.Accounts[*fill.Also] += amount
		}
	}
	s.wake(choice, before)
	s.foresee(choice.Outlook)
	return filled
}

// follow notes what becomes of a choice's orders, for the requests after it.
func (s *State) follow(choice *Choice, request *Request) {
	for i := range choice.Drafts {
		draft := &choice.Drafts[i]
		if s.useKey(request.Key); draft.Order == nil || draft.IsPlainSale() {
			continue
		}
		order := draft.OrderAt(s.decision.Stamp, &request.Buyer)
		if delete(s.Orders, order.ID); order.Status == shop.Held {
			s.Orders[order.ID] = order
		}
		if draft.Was == shop.Waiting {
			delete(s.Waiters, order.Waiter())
		} else if draft.Type == event.OrderWaiting {
			s.Waiters[order.Waiter()] = order.ID
		}
	}
}

func (s *State) useKey(key shop.Key) {
	if !key.IsZero() {
		s.Keys[key.Digest] = s.Head.Period
	}
}

func (s *State) end(hold *shop.Order, ending Ending) []int64 {
	delete(s.Orders, hold.ID)
	return s.take(new(Choice).Carry(hold, ending), &Buyer{})
}

func (s *State) expire(hold *shop.Order) {
	s.end(hold, Release)
	s.decision.Expiries = append(s.decision.Expiries, Expiry{len(s.decision.Verdicts), hold})
}

// expireOverdue reports whether it may have left some.
func (s *State) expireOverdue() bool {
	if s.batch.HoldsPaused {
		return false
	}
	lines := 0
	for _, id := range s.Overdue {
		if lines >= expiredLines {
			return true
		}
		if hold := s.Orders[id]; hold != nil && hold.ExpiresAt <= s.decision.At { // A request may have ended it, or given it more time.
			lines += hold.StockCount()
			s.expire(hold)
		}
	}
	return len(s.Overdue) == ExpiriesPerStep
}

// Own returns the buyer's account, for one of Anyone's.
func (b *Buyer) Own(name account.Name) account.Name {
	if name.Customer == Anyone {
		name.Customer = b.Customer
	}
	return name
}
