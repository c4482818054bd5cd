package history

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

// A probe is one item and one customer, both named for it, that only each other's requests
// touch, a few at a time. That keeps its history short enough to search.
const (
	ProbeStock = 3  // Its item's first stock. Its customer starts with no points.
	ProbePrice = 10 // Its item's price.
)

const searchTimeout = 30 * time.Second

type probeState struct{ stock, points int64 }

// probeModel is what a single till with no failures would do. An operation's input is a call.
var probeModel = porcupine.Model{
	Init: func() any { return probeState{stock: ProbeStock} },
	Step: func(state, call, _ any) (bool, any) { return state.(probeState).step(call.(Call)) },
}

// step reports whether the call could be answered as it was, and returns the state after it.
// A call with no answer is one that the ledger shows to have taken effect.
func (s probeState) step(call Call) (bool, probeState) {
	switch request := call.Request; request.Kind {
	case ReadItem:
		return call.Reply.Available == s.stock, s
	case ReadPoints:
		return call.Reply.Points == s.points, s
	case Restock:
		s.stock += request.Amount
		return call.Unknown() || call.Succeeded() && call.Reply.Available == s.stock, s
	case TopUp:
		s.points += request.Amount
		return call.Unknown() || call.Succeeded() && call.Reply.Points == s.points, s
	default:
		units := request.Lines[0].Quantity
		switch {
		case units > s.stock:
			return call.Code == "sold_out", s
		case units*ProbePrice > s.points:
			return call.Code == "insufficient_points", s
		}
		return !call.Refused(), probeState{s.stock - units, s.points - units*ProbePrice}
	}
}

func (v *Verdict) checkLinearizable(h *History, ledger ledgerIndex) {
	probes := h.probeOperations(ledger)
	for _, probe := range slices.Sorted(maps.Keys(probes)) {
		switch porcupine.CheckOperationsTimeout(probeModel, probes[probe], searchTimeout) {
		case porcupine.Illegal:
			v.problem("not linearizable: no order of the %d operations on %q explains their answers", len(probes[probe]), probe)
		case porcupine.Unknown:
			v.problem("the search for an order of the %d operations on %q ran out of time", len(probes[probe]), probe)
		}
	}
}

// probeOperations turns calls into operations. Each read and each refusal is one. All the other
// calls of a request are one together, which took effect between the first being sent and the
// first success, or not at all if there was no success and the ledger lacks it.
func (h *History) probeOperations(ledger ledgerIndex) map[string][]porcupine.Operation {
	probes := map[string][]porcupine.Operation{}
	add := func(call Call, from time.Time) {
		origin := h.Calls[0].Sent
		operation := porcupine.Operation{Input: call, Call: int64(from.Sub(origin)), Return: int64(call.Answered.Sub(origin))}
		if call.Unknown() {
			operation.Return = math.MaxInt64
		}
		if call.Request.Probe != "" {
			probes[call.Request.Probe] = append(probes[call.Request.Probe], operation)
		}
	}

	for _, call := range h.Calls {
		if call.Refused() || call.Succeeded() && !call.Request.Kind.Writes() && !call.Stale {
			add(call, h.earliestView(&call))
		}
	}
	for id, calls := range h.byRequest() {
		if calls = slices.DeleteFunc(calls, func(c Call) bool { return !c.Succeeded() && !c.Unknown() }); len(calls) == 0 {
			continue
		}
		first := slices.MinFunc(calls, func(a, b Call) int { return a.Sent.Compare(b.Sent) })
		if i := slices.IndexFunc(calls, func(c Call) bool { return c.Succeeded() }); i >= 0 {
			add(calls[i], first.Sent)
		} else if len(ledger.caused[id]) > 0 {
			add(first, first.Sent)
		}
	}
	return probes
}
