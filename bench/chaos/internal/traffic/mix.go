package traffic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"till/bench/chaos/internal/history"
)

const (
	probeInFlight = 3
	probeSpacing  = 50 * time.Millisecond
	largestBatch  = 8
	recentCount   = 20 // How far back "recent" requests and orders go.
)

// mix chooses one shop's next request, in the light of the answers so far.
type mix struct {
	rand    *rand.Rand
	made    int
	keyed   []history.Request // Every keyed request, to be sent again.
	unknown []history.Request // Those whose last call had no definite answer.
	holds   []history.Data
	orders  []history.Data
	probes  map[string]*probe

	waitlists     waitlists
	guestOrders   []history.Data
	branchOrders  []history.Data
	southIsClosed bool
	windingDown   bool
}

// probe keeps the calls on one probe few and far enough apart for a search of their orderings.
type probe struct {
	inFlight int
	lastSent time.Time
	unknown  []history.Request
}

func newMix(rand *rand.Rand) *mix {
	m := &mix{rand: rand, probes: map[string]*probe{}}
	for _, name := range probes {
		m.probes[name] = &probe{}
	}
	return m
}

func (m *mix) next() history.Request {
	if m.chance(0.25) {
		name := pick(m.rand, probes)
		if p := m.probes[name]; p.inFlight < probeInFlight && time.Since(p.lastSent) >= probeSpacing {
			p.inFlight, p.lastSent = p.inFlight+1, time.Now()
			return m.probeRequest(name, p)
		}
	}
	switch {
	case len(m.unknown) > 0 && m.chance(0.3):
		return take(m.rand, &m.unknown)
	case len(m.keyed) > 0 && m.chance(0.15):
		return pickOften(m.rand, m.keyed) // The most recent may still be in flight.
	}
	request := m.newRequest()
	if request.Kind.Keyed() {
		m.keyed = append(m.keyed, request)
	}
	return request
}

func (m *mix) newRequest() history.Request {
	switch roll := m.rand.IntN(100); {
	case m.waitlists.needsDrop():
		return m.announceDrop()
	case roll < 28:
		return m.waitlistRequest()
	case roll < 37:
		return m.guestRequest()
	case roll < 42:
		return m.seasonalRequest()
	case roll < 57:
		return m.saleRequest()
	case roll < 71:
		return m.chainRequest()
	default:
		return m.crowdRequest()
	}
}

// batchAround returns a batch that has the request, or nil if that is to go by its own route. The
// other orders are new or repeats, of earlier ones or of their neighbours.
func (m *mix) batchAround(request history.Request) []history.Request {
	if request.Kind != history.Order || !m.chance(0.2) {
		return nil
	}
	batch, another := []history.Request{request}, m.crowdOrder
	if request.WaitSeconds > 0 {
		another = m.join
	}
	for range m.rand.IntN(largestBatch) {
		if len(m.keyed) == 0 || m.chance(0.7) {
			m.keyed = append(m.keyed, another())
			batch = append(batch, m.keyed[len(m.keyed)-1])
		} else if earlier := pickOften(m.rand, m.keyed); earlier.Kind == history.Order {
			batch = append(batch, earlier)
		}
	}
	m.rand.Shuffle(len(batch), func(i, j int) { batch[i], batch[j] = batch[j], batch[i] })
	return batch
}

func (m *mix) probeRequest(name string, p *probe) history.Request {
	request := history.Request{ID: m.newID(), Probe: name, Customer: name, SKU: name}
	switch roll := m.rand.IntN(10); {
	case roll < 2:
		request.Kind = history.ReadItem
	case roll < 4:
		request.Kind = history.ReadPoints
	case len(p.unknown) > 0:
		return take(m.rand, &p.unknown)
	case roll < 6:
		request.Kind, request.Amount = history.TopUp, 5+m.rand.Int64N(2*history.ProbePrice)
	case roll < 7:
		request.Kind, request.Amount = history.Restock, 1+m.rand.Int64N(4)
	default:
		request.Kind, request.Payment = history.Order, "points"
		request.Lines = []history.Line{{SKU: name, Quantity: 1 + m.rand.Int64N(2)}}
	}
	return request
}

func (m *mix) learn(call *history.Call) {
	unknown := &m.unknown
	p := m.probes[call.Request.Probe]
	if p != nil {
		p.inFlight--
		unknown = &p.unknown
	}
	switch kind := call.Request.Kind; {
	case call.Unknown() && kind.Repeatable():
		*unknown = append(*unknown, call.Request)
	case p != nil || call.Reply.Erased():
	case kind == history.SaveItem || kind == history.Poll || call.Request.WaitSeconds > 0:
		m.waitlists.learn(call)
	case call.Replayed:
	case call.Reply.Status == "held":
		m.holds = append(m.holds, call.Reply)
	case call.Reply.Status == "confirmed" && slices.Contains(guests, call.Reply.Customer):
		m.guestOrders = append(m.guestOrders, call.Reply)
	case call.Reply.Status == "confirmed" && call.Reply.Location != "":
		m.branchOrders = append(m.branchOrders, call.Reply)
	case call.Reply.Status == "confirmed":
		m.orders = append(m.orders, call.Reply)
	}
}

// unsettled returns the requests that a client would still have to retry.
func (m *mix) unsettled() []history.Request {
	requests := slices.Clone(m.unknown)
	for _, p := range m.probes {
		requests = append(requests, p.unknown...)
	}
	return requests
}

func (m *mix) newID() string {
	m.made++
	return fmt.Sprint("request-", m.made)
}

func (m *mix) chance(p float64) bool { return m.rand.Float64() < p }

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

// pickOften picks from the end of the list half of the time, so that requests race for the same
// things, and otherwise from all of it, so that they reach back across faults.
func pickOften[T any](r *rand.Rand, list []T) T {
	if r.IntN(2) == 0 {
		list = list[max(0, len(list)-1-r.IntN(recentCount)):]
	}
	return pick(r, list)
}

// take removes a random element from the list.
func take[T any](r *rand.Rand, list *[]T) T {
	i, last := r.IntN(len(*list)), len(*list)-1
	taken := (*list)[i]
	(*list)[i], *list = (*list)[last], (*list)[:last]
	return taken
}
