package history

import "testing"

// A chain is a story of beans in branches. It keeps the books' figures itself.
type chain struct{ *story }

func (c chain) count(location string, available, sold int64) int64 {
	here, all := c.Books.Branches[location]["beans"], c.Books.Items["beans"]
	c.Books.Branches[location] = map[string]Data{"beans": {Available: here.Available + available, Sold: here.Sold + sold}}
	c.Books.Items["beans"] = Data{Available: all.Available + available, Sold: all.Sold + sold, Waiting: all.Waiting}
	return here.Available + available
}

func (c chain) adjust(location string, units int64, reason string) Data {
	adjusted := Data{SKU: "beans", Location: location, Delta: units, Available: c.count(location, units, 0), Reason: reason}
	c.tell("stock.adjusted", adjusted)
	return adjusted
}

func (c chain) arrive(from, to string, units int64) {
	c.answer(Request{ID: "move", Kind: Restock, SKU: "beans", Amount: units, From: from, Location: to}, 200, c.adjust(to, units, "move"))
}

func (c chain) sell(id, location string, units int64) *Request {
	lines := []Line{{SKU: "beans", Quantity: units}}
	call := c.place("order.confirmed", Data{ID: id, Customer: id, Status: "confirmed", Payment: "external", Lines: lines, Location: location})
	c.count(location, -units, units)
	return &call.Request
}

// sellElsewhere is for an order that said "north, or else the warehouse".
func (c chain) sellElsewhere(units int64) {
	request := c.sell("ben", "warehouse", units)
	lines := c.last("order.confirmed").Lines
	request.Lines, request.Location, request.Otherwise = lines, "north", []Choice{{lines, "warehouse"}}
	c.last("order.confirmed").Choice, c.Calls[len(c.Calls)-1].Reply.Choice = 1, 1
}

// takeBack is for Ana, who asks to return her bag in one place. Its refund names a second, and it is put in a third.
func (c chain) takeBack(asked, named, put string) {
	returned := []Line{{SKU: "beans", Quantity: 1}}
	order := c.change("order.refunded", "ana", func(order *Data) {
		order.Status, order.Lines[0].Refunded = "refunded", 1
		order.Refunds = []Returned{{Lines: returned, Restock: true, Reason: "back", Location: named}}
	})
	c.answer(Request{ID: "back", Kind: Refund, Order: "ana", Returned: returned, Location: asked}, 201, order)
	c.count("north", 0, -1)
	c.count(put, 1, 0)
}

func (c chain) waitInNorth() {
	order := free("cy", "waiting", 0)
	order.Lines, order.Location, order.Waitlist = []Line{{SKU: "beans", Quantity: 2}}, "north", "beans"
	call := c.place("order.waiting", order)
	call.Request.WaitSeconds, call.Reply.Ticket, call.Reply.Place = 100, "cy", 1
	c.Books.Items["beans"] = Data{Available: c.Books.Items["beans"].Available, Sold: 1, Waiting: 1}
}

func (c chain) shut(location string) { c.tell("location.saved", Data{ID: location, Name: Opening}) }

// soundChain refills to 3, and to 6 in the warehouse, which has 5. North has 1, having sold Ana another. South never had any.
func soundChain() *story {
	c := chain{newStory()}
	c.Books.NoReports, c.Books.Branches = true, map[string]map[string]Data{}
	for _, id := range []string{"north", "south", "warehouse"} {
		c.tell("location.saved", Data{ID: id, Name: Opening, Active: true})
	}
	c.tell("item.saved", Data{SKU: "beans", Name: Opening, ByLocation: true, RestockTo: 3})
	c.tell("item.overridden", Data{SKU: "beans", Location: "warehouse", RestockTo: 6})
	c.adjust("north", 2, Opening)
	c.adjust("warehouse", 5, Opening)
	c.sell("ana", "north", 1)
	return c.story
}

func inChain(spoil func(chain)) func(*story) { return func(s *story) { spoil(chain{s}) } }

func TestLocations(t *testing.T) {
	tryTwists(t, soundChain, []twist{
		{"a branch sells what only the chain has", "oversold", inChain(func(c chain) { c.sell("ben", "north", 2) })},
		{"a unit is in the wrong branch", `"beans" in north has`, inChain(func(c chain) { c.count("north", 1, 0); c.count("warehouse", -1, 0) })},
		{"an order is placed elsewhere", "another location", inChain(func(c chain) { c.sell("ben", "north", 1).Location = "south" })},
		{"a closed branch sells", "is closed", inChain(func(c chain) { c.shut("north"); c.sell("ben", "north", 1) })},
		{"a branch's price is ignored", "wrong price", inChain(func(c chain) { c.last("item.overridden").Price = 9; c.sell("ben", "warehouse", 1) })},
		{"the warehouse steps in", "", inChain(func(c chain) { c.sellElsewhere(2) })},
		{"the warehouse steps in needlessly", "choice 0 could be had", inChain(func(c chain) { c.sellElsewhere(1) })},

		{"a move", "", inChain(func(c chain) { c.adjust("warehouse", -2, "move"); c.arrive("warehouse", "south", 2) })},
		{"a move that never arrives", "half a move", inChain(func(c chain) { c.adjust("warehouse", -2, "move") })},
		{"a move that never leaves", "half a move", inChain(func(c chain) { c.arrive("warehouse", "south", 2) })},
		{"a move of more than there is", "oversold", inChain(func(c chain) { c.adjust("north", -2, "move"); c.arrive("north", "south", 2) })},

		{"a return in another branch", "", inChain(func(c chain) { c.takeBack("south", "south", "south") })},
		{"a return that is booked to its order's branch", "another location", inChain(func(c chain) { c.takeBack("south", "north", "north") })},
		{"a return that is put in its order's branch", "not conserved", inChain(func(c chain) { c.takeBack("south", "south", "north") })},

		{"a wait ignores other branches", "", inChain(func(c chain) { c.waitInNorth(); c.sell("ben", "warehouse", 1); c.Books.At = at(9) })},
		{"a wait is passed in its branch", "passed the waitlist", inChain(func(c chain) {
			c.waitInNorth()
			c.adjust("north", 1, Opening)
			c.sell("ben", "north", 1)
		})},
		{"a wait is not served in its branch", "idle:", inChain(func(c chain) { c.waitInNorth(); c.adjust("north", 1, Opening); c.Books.At = at(9) })},
		{"a closed branch gives no turn", "", inChain(func(c chain) { c.waitInNorth(); c.shut("north"); c.adjust("north", 1, Opening); c.Books.At = at(9) })},
	})
}

func TestTheRefill(t *testing.T) {
	begun := func() *story {
		c := chain{soundChain()}
		c.tell("day.closed", Data{})
		c.adjust("warehouse", 1, refilled)
		return c.story
	}
	ending := func(spoil func(chain)) func(*story) {
		return func(s *story) { spoil(chain{s}); s.tell("day.refilled", Data{}) }
	}
	for _, c := range []twist{
		{"each is raised", "", ending(func(c chain) { c.adjust("north", 2, refilled) })},
		{"one sells meanwhile", "", ending(func(c chain) { c.sell("ben", "north", 1); c.adjust("north", 3, refilled); c.sell("cy", "north", 1) })},
		{"a closed one is left out", "", ending(func(c chain) { c.shut("north") })},
		{"an open one is left out", "has left out", ending(func(chain) {})},
		{"one gets too much", "not 2", ending(func(c chain) { c.adjust("north", 3, refilled) })},
		{"one that never had stock gets some", "not 0", ending(func(c chain) { c.adjust("south", 3, refilled) })},
		{"one is raised twice", "a second one", ending(func(c chain) { c.sell("ben", "warehouse", 1); c.adjust("warehouse", 1, refilled) })},
		{"it never ends", "never ends", func(*story) {}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := begun()
			c.spoil(s)
			wantProblem(t, s.Check(false), c.want)
		})
	}
}
