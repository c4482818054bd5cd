package store

import (
	"strconv"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// These functions write what types.lua describes.

// The tests of lib/post.lua.
const (
	within = iota + 1
	ownWithin
	notOwed
	notWaiting
	never
)

// A planWriter writes plans and choices. The accounts of its owner are written without their customer, for
// the script to put in each request's own.
type planWriter struct {
	*writer
	owner string
	// drafts has those of the choice being written, packed.
	drafts [][]byte
	// These are only room to work in.
	ending post.Choice
	kept   []post.Posting
}

// plan writes a plan, and to the entry's part of the call, what will become its events.
func (w *planWriter) plan(plan *post.Plan, toEntry *writer) {
	t := w.table()
	t.field("choices").list(len(plan.Choices))
	toEntry.bytes(plan.Actor[:]).list(len(plan.Choices))
	for _, choice := range plan.Choices {
		if !choice.CanPass() {
			choice = &post.Choice{Bounds: choice.Bounds}
		}
		w.drafts = w.drafts[:0]
		toEntry.list(len(choice.Drafts))
		for i := range choice.Drafts {
			start := len(toEntry.b)
			toEntry.b = appendPacked(toEntry.b, &choice.Drafts[i])
			w.drafts = append(w.drafts, toEntry.b[start:])
		}
		if choice.EarnRate == nil {
			toEntry.number(-1)
		} else {
			toEntry.number(*choice.EarnRate)
		}
		w.choice(choice)
	}
	t.flagIfSet("writes", plan.Writes)
	if len(plan.Reads) > 0 {
		t.field("reads").list(len(plan.Reads))
		for _, name := range plan.Reads {
			w.sum(name, nil)
		}
	}
	w.assumptions(t, plan)
}

func (w *planWriter) assumptions(plan table, of *post.Plan) {
	plan.flagIfSet("assumes", of.Target != nil || of.Waiting != nil || of.Erasure != nil)
	if target := of.Target; target != nil {
		t := plan.field("target").table()
		if t.flagIfSet("may_be_overdue", target.MayBeOverdue); target.Ends != "" {
			t.field("ends").text(string(target.Ends))
		}
		if read := target.Read; read != nil && read.Order.Status.IsOpen() {
			t.field("version").number(read.Order.Version)
			t.field("expires_at").number(int64(read.Order.ExpiresAt))
		} else if read != nil && !read.Fenced {
			// It is longer than any key's digest.
			t.field("lock").text("lock:" + string(read.Order.ID[:]) + strconv.FormatInt(read.Order.Version, 10))
			t.field("epoch").number(read.Epoch)
			t.field("period").number(read.Period)
			t.numberIfSet("last_erasure", read.LastErasure)
		}
	}
	if order := of.Waiting; order != nil {
		plan.field("waiting").list(2).bytes(new(order.Waiter())[:]).bytes(order.ID[:])
	}
	if erasure := of.Erasure; erasure != nil {
		t := plan.field("erasure").table()
		if t.field("alias").text(erasure.Alias); erasure.Read != nil {
			t.field("epoch").number(erasure.Read.Epoch)
			t.field("seq").number(erasure.Read.Seq)
		}
	}
}

func (w *planWriter) choice(c *post.Choice) {
	t := w.table()
	t.field("events").number(int64(len(c.Drafts)))
	t.field("bounds").list(4 * len(c.Bounds))
	for i := range c.Bounds {
		w.bound(&c.Bounds[i])
	}
	w.changes(t, c)
	w.holds(t, c.Drafts)
	w.rare(t, c)
}

func (w *planWriter) bound(bound *post.Bound) {
	switch bound.Test {
	case post.Within:
		if w.isOwn(bound.Account) {
			w.number(ownWithin)
		} else {
			w.number(within)
		}
		w.sum(bound.Account, bound.Plus)
		w.limit(bound.Least).limit(bound.Most)
	case post.NotOwed:
		w.number(notOwed).text(bound.Account.Subject).number(bound.Least).flag(false)
	case post.NotWaiting:
		w.number(notWaiting).flag(false).flag(false).flag(false)
	case post.Never:
		w.number(never).flag(false).flag(false).flag(false)
	}
}

// changes writes a choice's postings, fills and wakes.
func (w *planWriter) changes(t table, c *post.Choice) {
	t.field("postings")
	w.postings(c.Postings)
	if len(c.Fills) > 0 {
		t.field("fills")
		w.fills(c.Fills)
	}
	if len(c.Wakes) > 0 {
		t.field("wakes").nested(func() { w.texts(c.Wakes) })
		t.flagIfSet("stirs", c.Stirs)
	}
}

func (w *planWriter) holds(choice table, drafts []post.Draft) {
	var places []int
	for i := range drafts {
		if order := drafts[i].Order; order != nil && order.Status == shop.Held {
			places = append(places, i)
		}
	}
	if len(places) > 0 {
		choice.field("holds").list(len(places))
	}
	for _, i := range places {
		t, order := w.table(), drafts[i].Order
		if order.Customer != post.Anyone {
			t.field("id").bytes(order.ID[:])
			t.field("customer").text(order.Customer)
		}
		t.numberIfSet("lasts", drafts[i].Lasts*1000)
		t.numberIfSet("latest", int64(order.ExpiresAt))
		t.field("carried").nested(func() { w.carry(order, w.drafts[i]) })
	}
}

// rare writes the changes that few choices make.
func (w *planWriter) rare(choice table, c *post.Choice) {
	var (
		t           table
		definitions []string
		left        []*shop.Order
	)
	field := func(name string) *writer {
		if t.w == nil {
			t = choice.field("rare").table()
		}
		return t.field(name)
	}
	for i := range c.Drafts {
		draft := &c.Drafts[i]
		for topic, definition := range draft.Defines {
			definitions = append(definitions, topic.String(), packDefinition(topic, definition))
		}
		switch {
		case draft.Type == event.ItemDeleted:
			field("unranked").text(draft.Item.SKU)
		case draft.Type == event.DayClosed:
			field("closes").flag(true)
		case draft.Type == event.OrderWaiting:
			writeJoin(field("join").table(), draft)
		case draft.Was == shop.Waiting:
			left = append(left, draft.Order)
		}
	}
	if c.EarnRate != nil {
		definitions = append(definitions, shop.Earning.String(), packDefinition(shop.Earning, shop.EarningAt(*c.EarnRate)))
	}
	if definitions != nil {
		field("definitions").texts(definitions)
	}
	if left != nil {
		writeLeft(field("left").table(), left)
	}
	if c.StirsAll {
		field("stirs_all").flag(true)
	}
	if c.Outlook != nil {
		writeOutlook(field("outlook").table(), c.Outlook)
	}
}

func writeOutlook(t table, outlook map[account.Name]int64) {
	var (
		fields, timers []string
		values         []int64
	)
	for name, value := range outlook {
		switch {
		case name.Kind != account.Due:
			fields, values = append(fields, fieldOf(name)), append(values, value)
		case value == 0:
			timers = append(timers, name.Subject, "")
		default:
			timers = append(timers, name.Subject, strconv.FormatInt(value, 10))
		}
	}
	t.field("accounts").texts(fields)
	t.field("timers").texts(timers)
	t.field("values").list(len(values))
	for _, value := range values {
		t.w.number(value)
	}
}

func writeJoin(t table, draft *post.Draft) {
	for _, member := range draft.Order.Members() {
		switch prefix := queuePrefix(member.Queue); member.Kind {
		case shop.ByWant:
			t.field("queue").text(prefix)
		case shop.ByPlace:
			t.field("counted").text(prefix)
		case shop.ByLength:
			t.field("early").text(prefix)
			t.field("early_rank").number(member.Rank)
		}
	}
	t.numberIfSet("lasts", draft.Lasts*1000)
	t.field("order").bytes(appendWaiting(nil, draft.Order, draft.Lasts))
}

func writeLeft(t table, orders []*shop.Order) {
	var waiters, members []string
	for _, order := range orders {
		own := order.Members()
		waiters = append(waiters, string(own[0].Waiter[:]))
		for _, member := range own {
			members = append(members, packMember(member))
		}
	}
	t.field("waiters").texts(waiters)
	t.field("members").texts(members)
}
