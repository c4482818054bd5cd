package traffic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"till/bench/chaos/internal/history"
)

const (
	probeCount    = 6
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
}

// probe keeps the calls on one probe few and far enough apart for a search of their orderings.
type probe struct {
	inFlight int
	lastSent time.Time
	unknown  []history.Request
}

func newMix(rand *rand.Rand) *mix {
	m := &mix{rand: rand, probes: map[string]*probe{}}
	for i := range probeCount {
		m.probes[probeName(i)] = &probe{}
	}
	return m
}

func probeName(i int) string { return fmt.Sprint("probe-", i) }

func (m *mix) next() history.Request {
	if m.chance(0.25) {
		name := probeName(m.rand.IntN(probeCount))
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
	request := m.crowdRequest()
	if request.Kind.Keyed() {
		m.keyed = append(m.keyed, request)
	}
	return request
}

func (m *mix) crowdRequest() history.Request {
	request := history.Request{ID: m.newID()}
	switch roll := m.rand.IntN(100); {
	case roll < 12:
		request.Kind, request.Customer, request.Amount = history.TopUp, pick(m.rand, customers), 20+m.rand.Int64N(100)
	case roll < 16:
		request.Kind, request.SKU, request.Amount = history.Restock, scarce, 1+m.rand.Int64N(5)
	case roll < 28 && len(m.holds) > 0:
		return change(history.Confirm, pickOften(m.rand, m.holds))
	case roll < 33 && len(m.holds) > 0:
		return change(history.Cancel, pickOften(m.rand, m.holds))
	case roll < 36 && len(m.orders) > 0:
		return change(history.Cancel, pickOften(m.rand, m.orders))
	case roll < 48 && len(m.orders) > 0:
		order := pickOften(m.rand, m.orders)
		request.Kind, request.Order = history.Refund, order.ID
		request.Lines = []history.Line{{SKU: pick(m.rand, order.Lines).SKU, Quantity: 1}}
	default:
		return m.crowdOrder(request.ID)
	}
	return request
}

func (m *mix) crowdOrder(id string) history.Request {
	order := history.Request{ID: id, Kind: history.Order, Customer: pick(m.rand, customers)}
	order.Payment = pick(m.rand, []string{"points", "external"})
	order.HoldSeconds = pick(m.rand, []int{0, 0, 0, 0, 1, 3600})
	for range 1 + m.rand.IntN(2) {
		order.Lines = append(order.Lines, history.Line{SKU: pick(m.rand, crowdSKUs), Quantity: 1 + m.rand.Int64N(2)})
	}
	return order
}

// batchAround returns a batch that has the request, or nil if that is to go by its own route. The
// other orders are new or repeats, of earlier ones or of their neighbours.
func (m *mix) batchAround(request history.Request) []history.Request {
	if request.Kind != history.Order || !m.chance(0.2) {
		return nil
	}
	batch := []history.Request{request}
	for range m.rand.IntN(largestBatch) {
		if len(m.keyed) == 0 || m.chance(0.7) {
			m.keyed = append(m.keyed, m.crowdOrder(m.newID()))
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

func change(kind history.Kind, order history.Data) history.Request {
	return history.Request{ID: history.ChangeID(kind, order.ID), Kind: kind, Order: order.ID}
}

func (m *mix) learn(call *history.Call) {
	unknown := &m.unknown
	p := m.probes[call.Request.Probe]
	if p != nil {
		p.inFlight--
		unknown = &p.unknown
	}
	switch {
	case call.Unknown() && call.Request.Kind.Writes():
		*unknown = append(*unknown, call.Request)
	case p != nil || call.Replayed:
	case call.Reply.Status == "held":
		m.holds = append(m.holds, call.Reply)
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
