// Package shoptest holds a store to package post: it makes up random requests, posts their plans in the
// store and on a whole shop in memory, and checks that nothing is created or destroyed on the way.
package shoptest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// A Model is a whole shop in memory.
type Model struct {
	Settings shop.Settings
	Head     shop.Head
	State    *event.Effects
	Orders   map[uuid.UUID]*shop.Order
	Outlook  map[account.Name]int64

	served map[string]int64 // The seq of each waitlist's last turn.
	// given is what has come in from outside, to check the books against.
	given     map[account.Name]int64
	firstSeqs map[string]int64 // By customer.
}

// NewModel returns an empty shop.
func NewModel(settings shop.Settings, head shop.Head) *Model {
	return &Model{
		Settings: settings, Head: head, State: event.NewEffects(), Orders: map[uuid.UUID]*shop.Order{},
		Outlook: map[account.Name]int64{}, served: map[string]int64{},
		given: map[account.Name]int64{}, firstSeqs: map[string]int64{},
	}
}

// Post takes one step with the Go algorithm, as if no waitlist were due. It fails if the postings and the
// events leave different accounts, or the upkeep is not what was due.
func (m *Model) Post(batch *post.Batch) (post.Step, error) {
	state := post.NewState(m.Settings, m.Head)
	state.Accounts, state.Keys, state.Orders = m.guards(), maps.Clone(m.State.Keys), maps.Clone(m.Orders)
	maps.Copy(state.Accounts, m.Outlook)
	state.Overdue = first(m.HoldsEndingBy(state.Time(batch)), post.ExpiriesPerStep)
	for _, assumed := range batch.Assumed {
		state.Definitions[assumed.Topic] = m.Defined(assumed.Topic)
	}
	for id, e := range m.State.Open {
		if e.Order.Status == shop.Waiting {
			state.Waiters[e.Order.Waiter()] = id
		}
	}
	step, err := state.Post(batch)
	if m.Head = step.Head; err != nil || step.Entry == nil {
		return step, err
	}
	for i := range step.Entry.Events {
		e := &step.Entry.Events[i]
		if err := m.checkUpkeep(e); err != nil {
			return step, err
		}
		m.Apply(e)
	}
	m.Foresee(step.Outlook)
	maps.DeleteFunc(state.Accounts, func(name account.Name, _ int64) bool { return name.Kind.Use() == account.Outlook })
	return step, same(m.guards(), state.Accounts)
}

// Apply adds an event. The head is the caller's to move.
func (m *Model) Apply(e *event.Event) {
	m.State.Add(e)
	m.State.Deleted, m.State.Erased, m.State.Ended = nil, nil, nil // The state is whole, and no change to a store.
	m.note(e)
}

// Add applies the effects of some events, as a load into Redis does. It learns only of open orders.
func (m *Model) Add(part *event.Effects) {
	for _, e := range part.Ended {
		delete(m.State.Open, e.Order.ID)
		delete(m.Orders, e.Order.ID)
	}
	for _, e := range part.Deleted {
		m.Apply(&event.Event{Type: event.ItemDeleted, Item: e.Item, Locations: e.Locations})
		m.State.Post(account.Deletions.Of(e.Item.SKU), -1) // The effects have that.
	}
	for name, amount := range part.Accounts {
		m.State.Post(name, amount)
	}
	for id, e := range part.Open {
		m.State.Open[id], m.Orders[id] = e, e.Order
	}
	maps.Copy(m.State.Definitions, part.Definitions)
	maps.Copy(m.State.Keys, part.Keys)
}

// Clone returns a model that no change to this one reaches.
func (m *Model) Clone() *Model {
	clone := NewModel(m.Settings, m.Head)
	clone.Add(m.State)
	clone.Orders, clone.given, clone.firstSeqs = maps.Clone(m.Orders), maps.Clone(m.given), maps.Clone(m.firstSeqs)
	clone.Outlook, clone.served = maps.Clone(m.Outlook), maps.Clone(m.served)
	return clone
}

// Defined returns a topic's definition, as a store would.
func (m *Model) Defined(topic shop.Topic) shop.Defined {
	value := m.State.Definitions[topic]
	if topic == shop.Earning {
		value = shop.EarningAt(m.Head.EarnRate)
	}
	defined, _ := shop.Define(value)
	return defined
}

func (m *Model) guards() map[account.Name]int64 {
	guards := maps.Clone(m.State.Accounts)
	maps.DeleteFunc(guards, func(name account.Name, _ int64) bool { return name.Kind.Use() != account.Guard })
	return guards
}

// Item returns nil if there is none.
func (m *Model) Item(sku string) *shop.Item {
	item := m.stocked(sku)
	if item != nil {
		item.Supplies = shop.SuppliesOf(&item.Definition, m.stocked)
	}
	return item
}

func (m *Model) stocked(stock string) *shop.Item {
	sku, _ := shop.Unpair(stock)
	definition, found := m.State.Definitions[shop.ItemTopic.Of(sku)].(*shop.Definition)
	if !found {
		return nil
	}
	var values []int64
	for _, name := range account.StockOf(stock) {
		values = append(values, m.Value(name))
	}
	return &shop.Item{SKU: sku, Definition: *definition, Stock: account.Stock(values)}
}

// Items returns all, in no order.
func (m *Model) Items() (items []*shop.Item) {
	for topic := range m.State.Definitions {
		if topic.Kind == shop.ItemTopic {
			items = append(items, m.Item(topic.Name))
		}
	}
	return items
}

// Read returns an order as the ledger would, or nil.
func (m *Model) Read(id uuid.UUID) *post.OrderRead {
	if m.Orders[id] == nil {
		return nil
	}
	return &post.OrderRead{Order: m.Orders[id], Epoch: m.Head.Epoch, Period: m.Head.Period, LastErasure: m.Head.LastErasure}
}

func (m *Model) note(e *event.Event) {
	if customer := e.Customer(); m.firstSeqs[customer] == 0 {
		m.firstSeqs[customer] = e.Seq
	}
	if e.Order != nil {
		m.Orders[e.Order.ID] = e.Order
	}
	switch {
	case e.Type == event.ItemSaved && e.Created:
		m.given[account.Available.Of(e.Item.SKU)] = e.Item.Definition.InitialStock
	case e.Type == event.ItemDeleted:
		maps.DeleteFunc(m.given, func(name account.Name, _ int64) bool {
			sku, _ := shop.Unpair(name.Subject)
			return sku == e.Item.SKU && (name.Kind == account.Available || name.Kind == account.Turns)
		})
		m.given[account.Deletions.Of(e.Item.SKU)]++
	case e.Type == event.OrderHeld && e.Was == shop.Waiting:
		m.served[e.Order.Waitlist()] = e.Seq
		for _, line := range e.Order.Choices()[0].Lines {
			m.given[account.Turns.Of(line.SKU)]++
		}
	case e.Type == event.StockAdjusted:
		m.given[account.Available.OfBoth(e.Item.SKU, e.Item.Location)] += e.Delta
	case e.Type == event.OrderRefunded:
		m.noteRestock(e.Order)
	case e.Type == event.PointsAdjusted:
		m.given[account.BalanceOf(e.Balance.Customer)] += e.Delta
	case e.Type == event.CustomerErased:
		delete(m.given, account.BalanceOf(e.Erasure.Customer))
		delete(m.firstSeqs, e.Erasure.Customer)
		for id, order := range m.Orders {
			if order.Customer == e.Erasure.Customer {
				m.Orders[id] = order.Under(e.Erasure.Alias, Mark(order.PaymentReference))
			}
		}
	}
}

// Customer returns what the ledger would know of a customer.
func (m *Model) Customer(customer string) *post.CustomerRead {
	read := &post.CustomerRead{FirstSeq: m.firstSeqs[customer], Epoch: m.Head.Epoch, Seq: m.Head.Seq}
	for _, order := range m.Orders {
		if order.Customer == customer && order.Status.IsOpen() {
			read.OpenOrders++
		}
	}
	for name := range m.State.Accounts {
		if name.Customer == customer {
			read.Accounts = append(read.Accounts, name)
		}
	}
	return read
}

// Standing returns how an order with a ticket is doing.
func (m *Model) Standing(order *shop.Order) shop.Standing {
	waitlist := slices.DeleteFunc(m.Waiting(), func(other *shop.Order) bool { return other.Waitlist() != order.Waitlist() })
	place := 1 + slices.IndexFunc(waitlist, func(other *shop.Order) bool { return other.ID == order.ID })
	defined := map[shop.Topic]shop.Defined{}
	for _, topic := range order.StandingTopics() {
		defined[topic] = shop.Defined{Value: m.State.Definitions[topic]}
	}
	return order.Standing(defined, int64(place), int64(len(waitlist)))
}

// isAlive reports whether an item has not been deleted since a line took from it.
func (m *Model) isAlive(sku string, life int64) bool {
	definition, found := m.State.Definitions[shop.ItemTopic.Of(sku)].(*shop.Definition)
	return found && definition.Life == life
}

// Best ranks the items over some days, from the orders alone.
func (m *Model) Best(from, to shop.Day, limit int) []shop.BestSeller {
	units := map[string]int64{}
	for _, order := range m.Orders {
		if order.Status != shop.Confirmed || order.BusinessDate < from || order.BusinessDate > to {
			continue
		}
		for _, line := range order.Lines {
			if m.isAlive(line.SKU, line.Life) {
				units[line.SKU] += line.Quantity - line.Refunded
			}
		}
	}
	return m.Rank(units, limit)
}

// Rank returns the items that have sold the most units.
func (m *Model) Rank(units map[string]int64, limit int) (ranking []shop.BestSeller) {
	for sku, n := range units {
		if n > 0 {
			ranking = append(ranking, shop.BestSeller{SKU: sku, Name: m.Item(sku).Definition.Name, Units: n})
		}
	}
	slices.SortFunc(ranking, func(a, b shop.BestSeller) int {
		return cmp.Or(cmp.Compare(b.Units, a.Units), cmp.Compare(a.SKU, b.SKU))
	})
	for i := range ranking {
		ranking[i].Rank = i + 1
	}
	return first(ranking, limit)
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// Mark is what an erased order keeps of a payment reference, in a ledger whose secret is empty.
func Mark(reference string) string {
	if reference == "" {
		return ""
	}
	return fmt.Sprintf("%x", shop.DigestOf(reference))
}

// Erased returns an event as the ledger has it after an erasure.
func Erased(e event.Event, erasure *event.Erasure) event.Event {
	if e.Erasure != nil {
		e.Erasure = &event.Erasure{Alias: e.Erasure.Alias, FirstSeq: e.Erasure.FirstSeq}
	}
	if erasure.Customer == "" || e.Customer() != erasure.Customer {
		return e
	}
	if !e.Key.IsZero() {
		e.Key.Fingerprint = -1
	}
	if e.Order != nil {
		e.Order = e.Order.Under(erasure.Alias, Mark(e.Order.PaymentReference))
	} else {
		e.Balance, e.Reason = &shop.Balance{Customer: erasure.Alias, Points: e.Balance.Points, Owed: e.Balance.Owed, Erased: true}, ""
	}
	return e
}
