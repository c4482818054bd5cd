package plan

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// itemsPerLook bounds the items of each sort that one look begins from.
const itemsPerLook = 64

// A look reads all that bears on some items that are due: their waitlists, the stocks that those want, the
// other waitlists that want these, and so on. It then plans their departures, turns and outlook, as one choice.
//
// Its reads need not agree with each other, since the step does nothing if the shop has moved on meanwhile.
type look struct {
	store post.Reader
	now   shop.Instant
	head  shop.Head

	defined   map[shop.Topic]shop.Defined
	values    map[account.Name]int64
	followed  map[string]bool // The items whose waitlists have all been read.
	stocks    map[string]*stock
	waitlists map[string]*waitlist
	orders    map[shop.Waiter]*shop.Order
}

// A stock is one as the look's turns have left it so far.
type stock struct {
	name, sku       string
	item            *shop.Definition
	available, held int64
	gained          shop.Instant
	share
}

type waitlist struct {
	name   string
	served int64
	wants  []*want // By their first members.
}

// A want is a queue, of which only the front has been read.
type want struct {
	shop.Queue
	choices []wish
	front   []shop.Member
	read    int // How many members were last asked for, or 0 once there are no more.
}

// A wish is one choice of a want.
type wish struct {
	needs    []need
	isOnSale bool
	endsAt   shop.Instant
}

type need struct {
	*stock
	units int64
}

// planWaitlists takes a look, and plans what it finds.
func planWaitlists(ctx context.Context, store post.Reader, p *planner, o Occasion) error {
	room := max(0, min(o.Departures, DeparturesPerStep))
	overdue, err := store.Overdue(ctx, p.Now, itemsPerLook, room)
	if err != nil {
		return err
	}
	p.Now = max(p.Now, overdue.Head.Clock)
	l := &look{
		store: store, now: p.Now, head: overdue.Head, defined: map[shop.Topic]shop.Defined{}, values: map[account.Name]int64{},
		followed: map[string]bool{}, stocks: map[string]*stock{}, waitlists: map[string]*waitlist{}, orders: map[shop.Waiter]*shop.Order{},
	}
	if err := l.readOrders(ctx, overdue.Waiters); err != nil {
		return err
	}
	due := slices.Concat(overdue.Unsettled, overdue.Pending)
	for _, order := range l.orders {
		due = append(due, order.Awaits()...)
	}
	if err := l.follow(ctx, due); err != nil {
		return err
	}
	u := &upkeep{look: l, choice: post.Choose(), room: room, paused: o.Paused.Turns, gone: map[shop.Waiter]bool{}, due: map[string]shop.Instant{}}
	if err := u.plan(ctx, overdue.Waiters); err != nil || len(u.choice.Drafts)+len(u.choice.Outlook) == 0 {
		return err
	}
	p.LookedAt, p.Settles = overdue.Head.Token, len(overdue.Unsettled) < itemsPerLook
	p.append(oneOf(u.choice))
	return nil
}

func (l *look) definition(topic shop.Topic) any { return l.defined[topic].Value }

func (l *look) item(sku string) *shop.Definition { return l.defined[shop.ItemTopic.Of(sku)].Item() }

// follow reads the waitlists of some items, and of all that they share scarce stock with.
func (l *look) follow(ctx context.Context, skus []string) error {
	for len(skus) > 0 {
		slices.Sort(skus)
		skus = slices.Compact(skus)
		listed, err := l.store.Listed(ctx, skus)
		if err != nil {
			return err
		}
		for _, sku := range skus {
			l.followed[sku] = true
			l.note(sku)
		}
		var names []string
		for _, name := range listed {
			if _, list := shop.Unpair(name.Subject); name.Kind == account.Gained {
				l.note(name.Subject) // If nobody wants it any more, it loses its outlook.
			} else if l.waitlists[list] == nil {
				l.waitlists[list], names = &waitlist{name: list}, append(names, list)
			}
		}
		if err := l.readWaitlists(ctx, names); err != nil {
			return err
		}
		skus = nil
		for _, s := range l.stocks {
			if !l.followed[s.sku] && isScarce(s.item) {
				skus = append(skus, s.sku)
			}
		}
	}
	return nil
}

// note has a stock read with the next ones.
func (l *look) note(name string) {
	if l.stocks[name] == nil {
		sku, _ := shop.Unpair(name)
		l.stocks[name] = &stock{name: name, sku: sku}
	}
}

// readWaitlists reads the wants of some waitlists, and all that is not yet known of their stocks.
func (l *look) readWaitlists(ctx context.Context, names []string) error {
	heads, err := l.store.Heads(ctx, names)
	if err != nil {
		return err
	}
	slices.SortFunc(heads, shop.Member.Compare)
	var (
		topics   = map[shop.Topic]bool{}
		accounts []account.Name
		choices  = make([][]shop.Choice, len(heads))
		located  []shop.Choice
	)
	for i, head := range heads {
		choices[i] = head.Want.Choices(head.Name)
		for _, choice := range choices[i] {
			for sku := range skusOf(choice) {
				l.note(sku)
			}
			if choice.Location != "" {
				located = append(located, choice)
			}
		}
	}
	for _, name := range names {
		topics[shop.DrawTopic.Of(name)], accounts = true, append(accounts, account.Served.Of(name), account.Wants.Of(name))
	}
	if err := l.readStocks(ctx, topics, accounts); err != nil {
		return err
	}
	if err := l.readLocations(ctx, located); err != nil {
		return err
	}
	for i, head := range heads {
		list, w := l.waitlists[head.Name], &want{Queue: head.Queue, front: heads[i : i+1], read: 1}
		for _, choice := range choices[i] {
			w.choices = append(w.choices, l.wish(choice))
		}
		list.wants, list.served = append(list.wants, w), l.values[account.Served.Of(list.name)]
	}
	return nil
}

// readLocations reads what some choices meet at theirs, now that their items are known.
func (l *look) readLocations(ctx context.Context, choices []shop.Choice) error {
	topics := map[shop.Topic]bool{}
	for _, choice := range choices {
		topics[shop.LocationTopic.Of(choice.Location)] = true
		for sku := range skusOf(choice) {
			item := l.item(sku)
			if l.note(item.StockAt(sku, choice.Location)); item.Overridden {
				topics[shop.OverrideTopic.Of(shop.Pair(sku, choice.Location))] = true
			}
		}
	}
	return l.readStocks(ctx, topics, nil)
}

// readStocks reads those that are only named so far, and some definitions and accounts with them.
func (l *look) readStocks(ctx context.Context, topics map[shop.Topic]bool, accounts []account.Name) error {
	for _, s := range l.stocks {
		if s.item == nil {
			topics[shop.ItemTopic.Of(s.sku)], accounts = true, append(accounts, s.accounts()...)
		}
	}
	err := l.read(ctx, slices.Collect(maps.Keys(topics)), accounts)
	for _, s := range l.stocks {
		if s.item == nil {
			s.fill(l)
		}
	}
	return err
}

func skusOf(choice shop.Choice) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range choice.Lines {
			for taken := range choice.Lines[i].Stocks() {
				if !yield(taken.SKU) {
					return
				}
			}
		}
	}
}

func (l *look) read(ctx context.Context, topics []shop.Topic, names []account.Name) error {
	if len(topics) == 0 {
		return nil
	}
	definitions, values, err := l.store.Read(ctx, topics, names)
	for i, defined := range definitions {
		l.defined[topics[i]] = defined
	}
	for i, value := range values {
		l.values[names[i]] = value
	}
	return err
}

func (s *stock) accounts() []account.Name {
	return []account.Name{
		account.Available.Of(s.name), account.Held.Of(s.name), account.HeldUnlimited.Of(s.name),
		account.Kept.Of(s.name), account.Demand.Of(s.name), account.Gained.Of(s.name), account.Awaited.Of(s.sku), account.Due.Of(s.sku),
	}
}

func (s *stock) fill(l *look) {
	s.item, s.available, s.held = l.item(s.sku), l.values[account.Available.Of(s.name)], l.values[account.Held.Of(s.name)]
	if s.item.Unlimited {
		s.available, s.held = post.None, s.held+l.values[account.HeldUnlimited.Of(s.name)]
	}
	if s.gained = shop.Instant(l.values[account.Gained.Of(s.name)]); s.gained == 0 {
		s.gained = l.now
	}
}

// wish sums a choice by stock.
func (l *look) wish(choice shop.Choice) wish {
	if choice.Barred {
		return wish{}
	}
	w := wish{isOnSale: true, endsAt: shop.Never}
	for i := range choice.Lines {
		line := &choice.Lines[i]
		item := source(l.definition).asSoldAt(line.SKU, l.stocks[line.SKU].item, choice.Location)
		w.isOnSale, w.endsAt = w.isOnSale && item.OnSale(l.now), min(w.endsAt, item.End())
		for taken := range line.Stocks() {
			s := l.stocks[taken.SKU]
			if s.item.ByLocation { // It may have changed in mid-look, which then comes to nothing.
				s = cmp.Or(l.stocks[shop.Pair(s.sku, choice.Location)], s)
			}
			place := slices.IndexFunc(w.needs, func(n need) bool { return n.stock == s })
			if place < 0 {
				place, w.needs = len(w.needs), append(w.needs, need{stock: s})
			}
			w.needs[place].units += taken.Quantity * line.Quantity
		}
	}
	return w
}

// readOrders reads those of some waiters that it lacks.
func (l *look) readOrders(ctx context.Context, waiters []shop.Waiter) error {
	waiters = slices.DeleteFunc(slices.Clone(waiters), func(waiter shop.Waiter) bool { return l.orders[waiter] != nil })
	if len(waiters) == 0 {
		return nil
	}
	orders, err := l.store.Waiting(ctx, waiters)
	maps.Copy(l.orders, orders)
	return err
}

// readFront reads the first members of a queue, with their orders. It leaves out any that has left since.
func (l *look) readFront(ctx context.Context, queue shop.Queue, length int) (_ []shop.Member, isAll bool, _ error) {
	fronts, err := l.store.Fronts(ctx, map[shop.Queue]int{queue: length})
	if err != nil {
		return nil, false, err
	}
	front := fronts[queue]
	waiters := make([]shop.Waiter, len(front))
	for i, member := range front {
		waiters[i] = member.Waiter
	}
	err = l.readOrders(ctx, waiters)
	front = slices.DeleteFunc(front, func(member shop.Member) bool { return !l.isOf(member, l.orders[member.Waiter]) })
	return front, len(front) < length, err
}

// isOf reports whether a member is an order's. One that has left since, and joined again, may want other items.
func (*look) isOf(member shop.Member, order *shop.Order) bool {
	return order != nil && slices.Contains(order.Members(), member)
}
