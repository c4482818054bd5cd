package history

import "testing"

// A venue is a story of tickets. It keeps the books' figures itself, since other tests are about those.
type venue struct{ *story }

func units(sku string, quantity int64) Line {
	line := Line{SKU: sku, Quantity: quantity}
	if sku == "adult" || sku == "child" || sku == "guest" {
		line.Uses = []Line{{SKU: "hall", Quantity: 1}}
	}
	return line
}

func (v venue) edit(sku string, edit func(*Data)) {
	item := v.Books.Items[sku]
	edit(&item)
	v.Books.Items[sku] = item
}

func (v venue) open(item Data) {
	item.Name, item.Uses.Parts = Opening, units(item.SKU, 1).Uses
	v.tell("item.saved", item)
	v.Books.Items[item.SKU] = Data{}
}

func (v venue) saved(sku string) *Data {
	return &first(v.Books.Events, func(data *Data) bool { return data.SKU == sku }).Data
}

func (v venue) add(sku string, units int64) {
	v.edit(sku, func(item *Data) { item.Available += units })
	v.tell("stock.adjusted", Data{SKU: sku, Delta: units, Available: v.Books.Items[sku].Available})
}

func (v venue) kept(units int64) { v.edit("hall", func(item *Data) { item.Kept = units }) }

func (v venue) pass(seconds float64) {
	for end := v.now + seconds; v.now < end; {
		v.add("hall", 0)
	}
}

func (v venue) wait(id string, place int, lines []Line, otherwise ...Line) {
	order := free(id, "waiting", 0)
	order.Lines, order.Waitlist, order.ExpiresAt = lines, v.saved(lines[0].SKU).Waitlist, at(1000)
	call := v.place("order.waiting", order)
	call.Request.WaitSeconds, call.Request.Lines, call.Reply.Ticket, call.Reply.Place = 1000, lines, id, place
	for _, line := range otherwise {
		call.Request.Otherwise = append(call.Request.Otherwise, Choice{Lines: []Line{line}})
	}
	for _, line := range lines {
		v.edit(line.SKU, func(item *Data) { item.Waiting++ })
	}
}

func (v venue) hold(order Data) {
	for _, line := range order.withParts(order.Lines) {
		v.edit(line.SKU, func(item *Data) {
			if item.Held += line.Quantity; !v.saved(line.SKU).Unlimited {
				item.Available -= line.Quantity
			}
		})
	}
}

// serve gives a turn, with a second choice if there is a line of one.
func (v venue) serve(id string, second ...Line) {
	for _, line := range v.orders[id].Lines {
		v.edit(line.SKU, func(item *Data) { item.Waiting, item.Turns = item.Waiting-1, item.Turns+1 })
	}
	v.hold(v.change("order.held", id, func(order *Data) {
		if order.Status = "held"; second != nil {
			order.Lines, order.Choice = second, 1
		}
	}))
}

func (v venue) walkIn(line Line) {
	order := free("eve", "held", 0)
	order.Lines = []Line{line}
	v.place("order.held", order)
	v.hold(order)
}

// soundVenue has a full hall, which keeps its seats for two seconds, and a full balcony. A family of three waits for
// the hall or else the balcony, and behind it Ana for one seat. Guests have a waitlist of their own.
func soundVenue() *story {
	v := venue{newStory()}
	v.Books.NoReports = true
	v.open(Data{SKU: "hall", Waitlist: "hall", KeepSeconds: 2})
	v.open(Data{SKU: "balcony", Waitlist: "concert", KeepSeconds: 2})
	v.open(Data{SKU: "adult", Waitlist: "concert", Unlimited: true})
	v.open(Data{SKU: "child", Waitlist: "concert", Unlimited: true})
	v.open(Data{SKU: "guest", Waitlist: "guest", Unlimited: true})
	v.wait("family", 1, []Line{units("adult", 2), units("child", 1)}, units("balcony", 3))
	v.wait("ana", 2, []Line{units("adult", 1)})
	return v.story
}

func atVenue(spoil func(venue)) func(*story) { return func(s *story) { spoil(venue{s}) } }

func TestKeeping(t *testing.T) {
	endsSoon := func(v venue) { v.saved("child").EndsAt = at(299) }
	tryTwists(t, soundVenue, []twist{
		{"seats are kept until a party fits", "", atVenue(func(v venue) { v.add("hall", 2); v.pass(1.5); v.add("hall", 1); v.serve("family") })},
		{"a later order gets a kept seat", "kept for an earlier one", atVenue(func(v venue) { v.add("hall", 2); v.serve("ana") })},
		{"another item sells a kept seat", "kept for order family", atVenue(func(v venue) { v.add("hall", 2); v.walkIn(units("guest", 1)) })},
		{"another item sells an owed seat", "owed to order family", atVenue(func(v venue) { v.add("hall", 9); v.walkIn(units("guest", 1)) })},
		{"a turn oversells a part", "oversold", atVenue(func(v venue) { v.add("hall", 2); v.serve("family") })},
		{"kept seats are shown", "", atVenue(func(v venue) { v.add("hall", 2); v.kept(2) })},
		{"kept seats are not shown", "wrongly kept", atVenue(func(v venue) { v.add("hall", 2) })},
		{"keeping ends", "", atVenue(func(v venue) { v.add("hall", 1); v.pass(2); v.serve("ana") })},
		{"keeping ends early", "kept for an earlier one", atVenue(func(v venue) { v.add("hall", 1); v.pass(1.9); v.serve("ana") })},
		{"a gain does not renew it", "kept for an earlier one", atVenue(func(v venue) {
			v.add("hall", 1)
			v.pass(1.5)
			v.add("hall", 1)
			v.pass(1.5)
			v.serve("ana")
		})},
		{"keeping never ends", "idle:", atVenue(func(v venue) { v.add("hall", 1); v.pass(3.5); v.serve("ana") })},
		{"a changeover starts it again", "", atVenue(func(v venue) {
			v.Changeovers = []Span{{at(1), at(1.1)}}
			v.add("hall", 1)
			v.pass(3.5)
			v.serve("ana")
		})},
		{"it counts from the start of the sale", "", atVenue(func(v venue) {
			v.saved("adult").StartsAt, v.saved("balcony").StartsAt = at(3), at(3)
			v.Calls[0].Reply.Place, v.Calls[1].Reply.Place = 0, 0
			v.add("hall", 1)
			v.pass(5)
			v.serve("ana")
		})},
		{"none is kept near the sale's end", "", atVenue(func(v venue) { endsSoon(v); v.add("hall", 1); v.serve("ana") })},
		{"a seat is kept near the sale's end", "idle:", atVenue(func(v venue) { endsSoon(v); v.add("hall", 1); v.pass(1.1); v.serve("ana") })},
		{"none is kept for a second choice", "", atVenue(func(v venue) { v.add("balcony", 2); v.walkIn(units("balcony", 1)) })},
	})
}

func TestChoicesThatWait(t *testing.T) {
	balcony := units("balcony", 3)
	tryTwists(t, soundVenue, []twist{
		{"a second choice is served", "", atVenue(func(v venue) { v.add("balcony", 3); v.serve("family", balcony) })},
		{"it is served although the first fits", "choice 0 was due", atVenue(func(v venue) {
			v.add("balcony", 3)
			v.add("hall", 3)
			v.serve("family", balcony)
		})},
		{"it is made up", "does not have the lines", atVenue(func(v venue) { v.add("balcony", 3); v.serve("family", units("balcony", 2)) })},
		{"its units sit free", "idle:", atVenue(func(v venue) { v.add("balcony", 3); v.pass(1.1); v.serve("family", balcony) })},
		{"its units go to a passer-by", "owed to order family", atVenue(func(v venue) { v.add("balcony", 4); v.walkIn(units("balcony", 1)) })},
		{"its units are not owed to one who cannot be next", "", atVenue(func(v venue) {
			v.wait("ben", 3, []Line{units("adult", 1), units("balcony", 1)})
			v.add("balcony", 2)
			v.add("hall", 3)
			v.walkIn(units("balcony", 1))
			v.serve("family")
			v.edit("balcony", func(item *Data) { item.Kept = 1 })
		})},
		{"a later order takes what max_held withholds", "barred by max_held", atVenue(func(v venue) {
			v.saved("hall").MaxHeld, v.saved("hall").KeepSeconds = 3, 0
			v.add("hall", 1)
			v.serve("ana")
			v.wait("ben", 2, []Line{units("adult", 1)})
			v.add("hall", 9)
			v.serve("ben")
		})},
	})
}

func TestWaitlistsTakeTurns(t *testing.T) {
	// The guests have had the last turn, and each waitlist has an order for one seat.
	afterTheFamily := func() *story {
		v := venue{soundVenue()}
		v.wait("ben", 1, []Line{units("guest", 1)})
		v.add("hall", 3)
		v.serve("family")
		v.add("hall", 1)
		v.serve("ben")
		v.wait("cy", 1, []Line{units("guest", 1)})
		return v.story
	}
	tryTwists(t, afterTheFamily, []twist{
		{"each in turn", "", atVenue(func(v venue) { v.add("hall", 2); v.serve("ana"); v.serve("cy") })},
		{"one twice running", "the turn of the waitlist", atVenue(func(v venue) { v.add("hall", 1); v.serve("cy") })},
		{"one twice running after a changeover", "", atVenue(func(v venue) {
			v.Changeovers = []Span{{at(v.now), at(v.now + 1)}}
			v.add("hall", 1)
			v.serve("cy")
		})},
		{"neither after a changeover", "idle:", atVenue(func(v venue) {
			v.Changeovers = []Span{{at(v.now), at(v.now + 1)}}
			v.add("hall", 1)
			v.pass(1.1)
		})},
	})
}
