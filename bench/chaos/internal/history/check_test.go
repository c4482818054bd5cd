package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const probe = "probe"

func at(seconds float64) time.Time {
	return time.Unix(0, 0).Add(time.Duration(seconds * float64(time.Second)))
}

func (h *History) call(second float64, request Request, status int, reply Data) *Call {
	request.Probe = probe
	h.Calls = append(h.Calls, Call{Request: request, Sent: at(second), Answered: at(second + 0.1), Status: status, Reply: reply})
	return &h.Calls[len(h.Calls)-1]
}

func (h *History) event(kind string, data Data) {
	h.Books.Events = append(h.Books.Events, Event{Seq: int64(len(h.Books.Events) + 1), Type: kind, Data: data})
}

func buy(id string, units int64) Request {
	return Request{ID: id, Kind: Order, Customer: probe, Payment: "points", Lines: []Line{{SKU: probe, Quantity: units}}}
}

// book puts an order in the ledger and moves the shop's figures to match, whatever they allow.
func (h *History) book(request Request) Data {
	units := request.Lines[0].Quantity
	cost := units * ProbePrice
	order := Data{
		ID: fmt.Sprint("order-", len(h.Books.Events)), Reference: request.ID, Customer: probe, Status: "confirmed",
		Payment: "points", Lines: []Line{{SKU: probe, Quantity: units, UnitPrice: ProbePrice}},
		Subtotal: cost, Total: cost, Points: cost,
	}
	h.event("order.confirmed", order)
	item := h.Books.Items[probe]
	h.Books.Items[probe] = Data{Available: item.Available - units, Sold: item.Sold + units}
	h.Books.Sales = append(h.Books.Sales, Sales{Payment: "points", Orders: 1, Total: cost, Points: cost})
	h.credit(probe, -cost)
	return order
}

// credit moves a balance and its statement in the books.
func (h *History) credit(customer string, amount int64) {
	points := h.Books.Balances[customer].Points + amount
	h.Books.Balances[customer] = Data{Points: points}
	h.Books.Statements[customer] = slices.Insert(h.Books.Statements[customer], 0, Movement{Amount: amount, Points: points})
}

func newHistory() *History {
	return &History{Books: Books{Items: map[string]Data{}, Balances: map[string]Data{}, Statements: map[string][]Movement{}}}
}

// wantProblem wants a problem with the text in it, or for "" none at all.
func wantProblem(t *testing.T, v Verdict, want string) {
	t.Helper()
	if found := slices.ContainsFunc(v.Problems, func(p string) bool { return strings.Contains(p, want) }); found != (want != "") {
		t.Errorf("problems %q, want %q", v.Problems, want)
	}
}

// sound returns a history with nothing wrong: of three units, one is sold at second 2, for 10 of 50 points.
func sound() *History {
	h := newHistory()
	h.Books.Items[probe] = Data{Available: ProbeStock}
	h.credit(probe, 50)
	h.event("item.saved", Data{SKU: probe, Available: ProbeStock})
	h.event("points.adjusted", Data{Customer: probe, Amount: 50, Points: 50, Reason: "gift"})
	h.call(1, Request{ID: "gift", Kind: TopUp, Customer: probe, Amount: 50}, 200, Data{Points: 50})
	h.call(2, buy("first", 1), 201, h.book(buy("first", 1)))
	return h
}

func TestCheck(t *testing.T) {
	read := Request{Kind: ReadItem, SKU: probe}
	lose := func(h *History) { h.call(3, buy("second", 1), 201, Data{ID: "gone"}) }
	double := func(h *History) { h.book(buy("first", 1)) }
	changeover := []Span{{at(2), at(9)}}

	for _, c := range []struct {
		name          string
		spoil         func(*History)
		mayLose       bool
		want          string // Part of a problem, or "" for none at all.
		lost, doubled int
		oversold      int64
	}{
		{name: "nothing wrong", spoil: func(*History) {}},
		{name: "a replay", spoil: func(h *History) { h.call(3, buy("first", 1), 201, h.Calls[1].Reply) }},
		{name: "a true refusal", spoil: func(h *History) { h.call(3, buy("big", 3), 409, Data{}).Code = "sold_out" }},
		{name: "no answer, not applied", spoil: func(h *History) {
			h.call(3, buy("second", 1), 503, Data{})
			h.call(4, read, 200, Data{Available: 2})
		}},
		{name: "no answer, applied late", spoil: func(h *History) {
			h.call(3, buy("second", 1), 0, Data{})
			h.call(4, read, 200, Data{Available: 2})
			h.book(buy("second", 1))
			h.call(5, read, 200, Data{Available: 1})
		}},

		{name: "a lost order", spoil: lose, want: "lost:", lost: 1},
		{name: "a lost order where that is allowed", spoil: lose, mayLose: true, lost: 1},
		{name: "a lost order placed again by its retry", want: "lost:", lost: 1, spoil: func(h *History) {
			lose(h)
			h.call(4, buy("second", 1), 201, h.book(buy("second", 1)))
		}},
		{name: "a lost top-up", want: "lost:", lost: 1, spoil: func(h *History) {
			h.call(3, Request{ID: "more", Kind: TopUp, Customer: probe, Amount: 5}, 200, Data{Points: 45})
		}},
		{name: "a lost cancel", want: "lost:", lost: 1, spoil: func(h *History) {
			order := h.Calls[1].Reply
			order.Status = "refunded"
			h.call(3, Request{ID: ChangeID(Cancel, order.ID), Kind: Cancel, Order: order.ID}, 200, order).Request.Probe = ""
		}},
		{name: "a doubled order", spoil: double, want: "doubled:", doubled: 1},
		{name: "a doubled order where losses are allowed", spoil: double, mayLose: true, want: "doubled:", doubled: 1},
		{name: "an oversell", want: "oversold:", oversold: 1, spoil: func(h *History) {
			h.call(3, buy("big", 3), 201, h.book(buy("big", 3)))
		}},
		{name: "a sale past the limit", want: "oversold:", oversold: 1, spoil: func(h *History) {
			h.Books.Events[0].Data.Limit = 1
			h.call(3, buy("second", 1), 201, h.book(buy("second", 1)))
		}},
		{name: "an overdraft", want: "overdrawn:", oversold: 3, spoil: func(h *History) {
			h.call(3, buy("big", 5), 201, h.book(buy("big", 5)))
		}},
		{name: "a refusal that was applied", want: "yet applied", spoil: func(h *History) {
			h.call(3, buy("second", 1), 409, Data{}).Code = "sold_out"
			h.book(buy("second", 1))
		}},
		{name: "an order from nowhere", spoil: func(h *History) { h.book(buy("ghost", 1)) }, want: "nobody asked"},
		{name: "a forgotten key", want: "though", spoil: func(h *History) { h.call(3, buy("first", 1), 409, Data{}) }},
		{name: "a forgotten order", want: "though", spoil: func(h *History) {
			call := h.call(3, Request{ID: "back", Kind: Refund, Order: h.Calls[1].Reply.ID}, 404, Data{})
			call.Code, call.Request.Probe = "order_not_found", ""
		}},
		{name: "a unit missing", spoil: func(h *History) { h.Books.Items[probe] = Data{Available: 1, Sold: 1} }, want: "units not conserved"},
		{name: "a point too many", spoil: func(h *History) { h.credit(probe, 1) }, want: "points not conserved"},
		{name: "a gap in the feed", spoil: func(h *History) { h.Books.Events[2].Seq++ }, want: "from event 2 to 4"},
		{name: "an unclean audit", spoil: func(h *History) { h.Books.Differences = []string{"ranking"} }, want: "audit: ranking"},
		{name: "a server error", spoil: func(h *History) { h.call(3, buy("second", 1), 500, Data{}) }, want: "answered 500"},
		{name: "an empty run", spoil: func(h *History) { *h = History{} }, want: "shows nothing"},

		{name: "a false refusal", want: "not linearizable", spoil: func(h *History) {
			h.call(3, buy("second", 1), 409, Data{}).Code = "sold_out"
		}},
		{name: "a stale read", want: "not linearizable", spoil: func(h *History) { h.call(2.5, read, 200, Data{Available: 3}) }},
		{name: "a stale read marked so", spoil: func(h *History) { h.call(8, read, 200, Data{Available: 3}).Stale = true }},
		{name: "a stale read in a changeover", spoil: func(h *History) {
			h.Changeovers = changeover
			h.call(2.5, read, 200, Data{Available: 3})
		}},
		{name: "a read too stale even for a changeover", want: "not linearizable", spoil: func(h *History) {
			h.Changeovers = changeover
			h.call(3.5, read, 200, Data{Available: 3})
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := sound()
			c.spoil(h)
			v := h.Check(c.mayLose)
			wantProblem(t, v, c.want)
			if v.Lost != c.lost || v.Doubled != c.doubled || v.Oversold != c.oversold {
				t.Errorf("lost %d, doubled %d, oversold %d; want %d, %d, %d", v.Lost, v.Doubled, v.Oversold, c.lost, c.doubled, c.oversold)
			}
		})
	}
}

func TestOnlyNewWritesEndAPause(t *testing.T) {
	h := sound()
	h.call(3, Request{Kind: ReadItem}, 200, Data{})
	h.call(4, buy("first", 1), 201, Data{}).Replayed = true
	h.call(5, buy("second", 1), 503, Data{})
	h.call(6, buy("second", 1), 201, Data{})
	for end, want := range map[float64]time.Duration{7: 4 * time.Second, 11.1: 5 * time.Second} {
		if got := h.LongestPause(Span{at(0), at(end)}).Round(time.Millisecond); got != want {
			t.Errorf("until second %v: pause %v, want %v", end, got, want)
		}
	}
}
