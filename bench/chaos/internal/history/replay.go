package history

import (
	"cmp"
	"slices"
	"time"
)

// A replay is a shop's units, waitlists and money, worked out from its events alone.
type replay struct {
	*Verdict
	previous Event
	history  *History
	now      time.Time

	items      map[string]*item // Those that exist.
	branches   map[string]*branch
	waitlists  []*waitlist
	draws      map[string]*draw // By commitment.
	orders     map[string]*order
	allowances map[share]int64
	stays      map[string]*stay // By order.
	holds      map[string]*hold // By order.
	graces     []time.Time
	turns      []*Event
	requests   map[string]Request // Those with choices or a claim, and moves, by ID.
	claims     map[string]int

	isRefilling bool
	unfilled    []*stock // Those of locations that have been low since the day closed.

	points  map[string]int64 // Below zero for what is owed.
	coupons map[string]Data
	uses    map[share]int64 // With no customer for all of them.
	sales   map[string]Sales

	firstSeqs      map[string]int64 // By customer.
	erased         map[string]bool
	owedWhenErased map[string]bool

	// By order: the coupon behind a discount that an exchange gave it, and whether it has given one.
	savedWith map[string]string
	passedOn  map[string]bool
}

// A share is one customer's part of an item or a coupon.
type share struct{ customer, of string }

// An order keeps the items that it was placed for, though others may have their SKUs by now.
type order struct {
	Data
	items  map[string]*item
	groups map[string]string // By SKU, the limit that each line counts against.
}

// A move is a change of an order's status by an event.
type move struct{ from, event, to string }

var moves = []move{
	{"", "order.waiting", "waiting"},
	{"", "order.held", "held"},
	{"", "order.confirmed", "confirmed"},
	{"waiting", "order.held", "held"},
	{"waiting", "order.left", "cancelled"},
	{"waiting", "order.left", "expired"},
	{"held", "order.extended", "held"},
	{"held", "order.confirmed", "confirmed"},
	{"held", "order.cancelled", "cancelled"},
	{"held", "order.expired", "expired"},
	{"expired", "order.confirmed", "confirmed"},
	{"expired", "order.closed", "cancelled"},
	{"confirmed", "order.referenced", "confirmed"},
	{"confirmed", "order.refunded", "confirmed"},
	{"confirmed", "order.refunded", "refunded"},
}

// afterErasure is what may still happen to an erased order.
var afterErasure = []string{"order.refunded", "order.closed", "order.referenced"}

// replay goes through the events. Each must keep the rules, and at the end the shop must hold what
// the replay does.
func (v *Verdict) replay(h *History) *replay {
	books := &h.Books
	r := &replay{
		Verdict: v, items: map[string]*item{}, orders: map[string]*order{}, allowances: map[share]int64{}, stays: map[string]*stay{},
		points: map[string]int64{}, coupons: map[string]Data{}, uses: map[share]int64{}, sales: map[string]Sales{},
		firstSeqs: map[string]int64{}, erased: map[string]bool{}, owedWhenErased: map[string]bool{},
		holds: map[string]*hold{}, savedWith: map[string]string{}, passedOn: map[string]bool{}, history: h,
		requests: map[string]Request{}, claims: map[string]int{}, draws: map[string]*draw{}, branches: map[string]*branch{"": {}},
	}
	for i := range h.Calls {
		if request := &h.Calls[i].Request; request.Otherwise != nil || request.Claim != "" || request.From != "" {
			r.requests[request.ID] = *request
		}
	}
	for i, event := range books.Events {
		if event.Seq != r.previous.Seq+1 {
			v.problem("the feed goes from event %d to %d", r.previous.Seq, event.Seq)
		}
		r.passTime(event.At)
		r.checkExchange(&event)
		r.checkMove(&event)
		if i+1 < len(books.Events) && books.Events[i+1].isSecondHalf() {
			r.checkWalkIn(&books.Events[i+1]) // What an exchange returns is no help to it against those who wait.
		}
		r.apply(&event)
		r.followRefill(&event)
		r.previous = event
	}
	for len(books.Events) > 0 && r.now.Before(books.At) { // No fault is at work after the last event, so all of this time counts.
		r.passTime(r.now.Add(min(books.At.Sub(r.now), r.history.longestStep())))
	}
	r.checkExchange(&Event{})
	r.checkMove(&Event{})
	r.compareItems(books)
	r.compareBranches(books)
	r.compareDraws(books)
	r.comparePoints(books)
	if !books.NoReports {
		r.compareStatements(books)
		r.compareCoupons(books)
		r.compareSales(books)
	}
	return r
}

// HasWorkDue reports whether the books were read in a refill, with a turn due, or before what is kept was up to date.
func (h *History) HasWorkDue() bool {
	r := new(Verdict).replay(h)
	return r.isRefilling || len(r.dueLists(h.Books.At)) > 0 || r.miskept() != ""
}

func (r *replay) apply(event *Event) {
	if customer := event.Data.Customer; r.firstSeqs[customer] == 0 {
		r.firstSeqs[customer] = event.Seq
	}
	switch event.Type {
	case "item.saved":
		r.saveItem(event)
	case "item.deleted":
		r.deleteItem(event)
	case "item.overridden":
		r.item(event.Data.SKU, event).overrides[event.Data.Location] = event.Data
	case "location.saved":
		r.saveLocation(event)
	case "day.closed":
		r.closeDay()
	case "stock.adjusted":
		r.adjustStock(event)
	case "points.adjusted":
		r.adjustPoints(event)
	case "coupon.saved":
		r.coupons[event.Data.Code] = event.Data
	case "customer.erased":
		r.erase(event)
	default:
		if event.changesOrder() {
			r.changeOrder(event)
		}
	}
}

func (r *replay) changeOrder(event *Event) {
	after := &event.Data
	before := r.orders[after.ID]
	if before == nil {
		before = &order{items: map[string]*item{}}
	}
	if before.Status == "" || before.Status == "waiting" && after.holdsGoods() { // A turn may give it other lines.
		for _, line := range after.withParts(after.Lines) {
			before.items[line.SKU] = r.item(line.SKU, event)
		}
		r.checkPrice(event)
		r.checkPlacing(event, before.Status == "")
	}
	if !slices.Contains(moves, move{before.Status, event.Type, after.Status}) {
		r.problem("event %d is an %s that takes an order from %q to %q", event.Seq, event.Type, before.Status, after.Status)
	}
	if r.erased[after.Customer] && !slices.Contains(afterErasure, event.Type) {
		r.problem("event %d is an %s for a customer who was erased", event.Seq, event.Type)
	}
	if event.Type == "order.referenced" && before.PaymentReference != "" {
		r.problem("event %d gives an order a second payment reference", event.Seq)
	}
	r.followHold(&before.Data, event)
	r.moveInWaitlist(before, event)
	r.moveGoods(before, event)
	r.moveCoupon(&before.Data, event)
	r.moveClaim(&before.Data, event)
	r.moveMoney(&before.Data, event)
	r.orders[after.ID] = &order{*after, before.items, before.groups}
}

// isSecondHalf reports whether the event is the new order of an exchange.
func (e *Event) isSecondHalf() bool { return e.Data.Replaces != "" && e.Type == "order.confirmed" }

// checkExchange finds half of an exchange without the other half beside it.
func (r *replay) checkExchange(event *Event) {
	refund := &r.previous.Data
	refunded := r.previous.Type == "order.refunded"
	replaces := event.isSecondHalf()
	whole := refunded && replaces && event.Data.Replaces == refund.ID && event.Data.Customer == refund.Customer &&
		refund.lastRefund().ReplacedBy == event.Data.ID && refund.lastRefund().Location == cmp.Or(event.Data.Location, refund.Location)
	if !whole && (replaces || refunded && refund.lastRefund().Reason == Exchanged) {
		r.problem("half an exchange: events %d and %d are not a refund and what replaces it", r.previous.Seq, r.previous.Seq+1)
	}
}
