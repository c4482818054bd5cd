package traffic

import (
	"slices"
	"time"

	"till/bench/chaos/internal/history"
)

// Drops follow each other, so that faults find them before their start, on sale and ending.
const (
	dropNotice = 400 * time.Millisecond // From its announcement to its start.
	dropLength = 1800 * time.Millisecond
	dropEvery  = 2 * time.Second
	dropRetry  = 200 * time.Millisecond // After an announcement that is not confirmed.
)

// waitlists is what the mix knows of the drops, and of those who wait.
type waitlists struct {
	announced []string // Every drop that may exist.
	drop      string   // The last that does.
	size      string   // Its second size, once that is announced.
	startsAt  time.Time
	nextDrop  time.Time

	tickets []history.Data // Of every order that has one.
	waiting []history.Data // Those last seen waiting.
	turns   []history.Data // Those seen held, and not acted on.
}

func (l *waitlists) needsDrop() bool { return time.Now().After(l.nextDrop) }

func (l *waitlists) isEarly() bool { return time.Now().Before(l.startsAt) }

func (l *waitlists) learn(call *history.Call) {
	request, reply := &call.Request, call.Reply
	switch {
	case !call.Succeeded():
	case request.StartsAt.After(l.startsAt):
		l.drop, l.size, l.startsAt, l.nextDrop = request.SKU, "", request.StartsAt, call.Sent.Add(dropEvery)
	case request.Kind == history.Poll && reply.Status != "waiting":
		if i := slices.IndexFunc(l.waiting, func(order history.Data) bool { return order.ID == request.Order }); i >= 0 {
			if reply.Status == "held" {
				l.turns = append(l.turns, l.waiting[i])
			}
			l.waiting = slices.Delete(l.waiting, i, i+1)
		}
	case reply.Ticket != "" && reply.Status == "waiting":
		l.tickets, l.waiting = append(l.tickets, reply), append(l.waiting, reply)
	case reply.Ticket != "":
		l.tickets, l.turns = append(l.tickets, reply), append(l.turns, reply)
	}
}

func (m *mix) announceDrop() history.Request {
	id := m.newID()
	m.waitlists.announced, m.waitlists.nextDrop = append(m.waitlists.announced, "drop-"+id), time.Now().Add(dropRetry)
	return history.Request{ID: id, Kind: history.SaveItem, SKU: "drop-" + id, StartsAt: time.Now().Add(dropNotice).Truncate(time.Millisecond)}
}

// announceSize adds an item to the drop's waitlist, while its draw is open or later.
func (m *mix) announceSize() history.Request {
	l := &m.waitlists
	l.size = l.drop + "-large"
	l.announced = append(l.announced, l.size)
	return history.Request{ID: m.newID(), Kind: history.SaveItem, SKU: l.size, SizeOf: l.drop, StartsAt: l.startsAt}
}

func (m *mix) waitlistRequest() history.Request {
	l := &m.waitlists
	switch roll := m.rand.IntN(100); {
	case l.drop != "" && l.size == "" && m.chance(0.5):
		return m.announceSize()
	case len(l.tickets) == 0 || m.chance(0.2) || l.isEarly() && m.chance(0.5):
		return m.join()
	case len(l.turns) > 0 && m.chance(0.3):
		return m.takeTurn(take(m.rand, &l.turns))
	case roll < 12:
		return m.restock(m.awaitedSKU())
	case roll < 13 && l.drop != "" && len(l.waiting) > 0: // By somebody who does not know its rules.
		return history.Request{ID: m.newID(), Kind: history.SaveItem, SKU: l.drop}
	case roll < 15:
		return history.Request{ID: m.newID(), Kind: history.RenameItem, SKU: m.awaitedSKU()}
	case roll < 30: // A passer-by.
		order := m.order(pick(m.rand, customers), m.awaitedSKU())
		order.HoldSeconds = m.rand.IntN(2)
		return order
	case roll < 37:
		return m.cancel(pickOften(m.rand, l.tickets))
	case roll < 42: // Early, late or twice.
		return m.confirm(pickOften(m.rand, l.tickets))
	case roll < 50 || len(l.waiting) == 0:
		return m.poll(pickOften(m.rand, l.tickets))
	default:
		return m.poll(pick(m.rand, l.waiting))
	}
}

func (m *mix) awaitedSKU() string {
	if m.waitlists.drop == "" || !m.waitlists.isEarly() && m.chance(0.4) {
		return awaited
	}
	return m.waitlists.drop
}

// join is for one item, or for both of a drop's sizes: either of them, or one of each.
func (m *mix) join() history.Request {
	order := m.joinFor(m.awaitedSKU())
	if l := &m.waitlists; order.Lines[0].SKU == l.drop && l.size != "" {
		large := history.Line{SKU: l.size, Quantity: order.Lines[0].Quantity}
		switch m.rand.IntN(5) {
		case 0:
			orElse(&order, large)
		case 1:
			orElse(&order, order.Lines...)
			order.Lines = []history.Line{large}
		case 2:
			order.Lines = append(order.Lines, history.Line{SKU: l.size, Quantity: 1})
		}
	}
	return order
}

func (m *mix) joinFor(sku string) history.Request {
	order := m.order(pick(m.rand, pick(m.rand, [][]string{fans, fans, fans, customers})), sku)
	if slices.Contains(fans, order.Customer) { // Few of them have any points.
		order.Payment, order.Points = "external", 0
	}
	// Most holds are long, or turns would follow expiries for long after the traffic.
	order.HoldSeconds, order.WaitSeconds = pick(m.rand, []int{1, 3600, 3600}), pick(m.rand, []int{1, 3600, 3600, 3600})
	return order
}

func (m *mix) poll(order history.Data) history.Request {
	return history.Request{ID: m.newID(), Kind: history.Poll, Order: order.ID, Ticket: order.Ticket}
}

// takeTurn pays, or walks away.
func (m *mix) takeTurn(order history.Data) history.Request {
	if m.chance(0.5) {
		return m.confirm(order)
	}
	return m.cancel(order)
}
