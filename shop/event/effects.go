package event

import (
	"maps"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
)

// Effects are what some events add up to. Over a whole chain that is the shop's state; over a stretch
// of one, it is the change to make to a store.
type Effects struct {
	// A store first drops what it has of these items, customers and open orders.
	Deleted []*Event
	Erased  []*Event
	Ended   []*Event // The first event of each order that was open before the stretch.

	Definitions map[shop.Topic]any
	Accounts    map[account.Name]int64
	// Open has the last event of each order that is held or waiting.
	Open map[uuid.UUID]*Event
	// Keys has the period in which each key was last used.
	Keys map[shop.Digest]int64
	// Debtors have had points taken back, which alone can put a balance below zero.
	Debtors map[string]bool

	rankedDays map[shop.Day]bool
}

// NewEffects returns those of no events.
func NewEffects() *Effects {
	return &Effects{
		Definitions: map[shop.Topic]any{}, Accounts: map[account.Name]int64{}, Open: map[uuid.UUID]*Event{},
		Keys: map[shop.Digest]int64{}, Debtors: map[string]bool{}, rankedDays: map[shop.Day]bool{},
	}
}

// Records counts the things in the effects.
func (f *Effects) Records() int {
	return len(f.Deleted) + len(f.Ended) + len(f.Definitions) + len(f.Accounts) + len(f.Open) + len(f.Keys)
}

// Size estimates the work of storing the effects: some things take many times that of an account.
func (f *Effects) Size() int {
	size := f.Records() + 3*(len(f.Definitions)+len(f.Open)+len(f.Ended))
	for _, e := range f.Deleted {
		size += 7 + len(e.Locations)
	}
	return size
}

// Add applies an event, and remembers its key.
func (f *Effects) Add(e *Event) {
	f.AddWithoutKey(e)
	if !e.Key.IsZero() {
		f.Keys[e.Key.Digest] = e.Period
	}
}

// AddWithoutKey applies an event.
func (f *Effects) AddWithoutKey(e *Event) {
	e.Change(f.Post)
	f.AddWithoutPostings(e)
}

// AddWithoutPostings applies the rest of an event, whose Change the caller has had.
func (f *Effects) AddWithoutPostings(e *Event) {
	for topic, definition := range e.Defines {
		if f.Definitions[topic] = definition; definition == nil { // Deleted has it.
			delete(f.Definitions, topic)
		}
	}
	switch {
	case e.Order != nil:
		f.follow(e)
	case e.Type == ItemDeleted:
		f.deleteItem(e)
	case e.Type == CustomerErased && e.Erasure.Customer != "": // From the ledger, the events before it are marked as erased.
		maps.DeleteFunc(f.Accounts, func(name account.Name, _ int64) bool { return name.Customer == e.Erasure.Customer })
		f.Erased = append(f.Erased, e)
	}
}

// Post adds to an account.
func (f *Effects) Post(name account.Name, amount int64) {
	if f.Accounts[name] += amount; name.Kind == account.Units {
		f.rankedDays[name.Day] = true
	}
}

func (f *Effects) follow(e *Event) {
	order := e.Order
	if e.Was.IsOpen() {
		if f.Open[order.ID] == nil {
			f.Ended = append(f.Ended, e)
		}
		delete(f.Open, order.ID)
	}
	if order.Status.IsOpen() {
		f.Open[order.ID] = e
	}
	if e.Type == OrderRefunded && order.LastRefund().Unearned > 0 {
		f.Debtors[order.Customer] = true
	}
}

func (f *Effects) deleteItem(e *Event) {
	for _, name := range e.Emptied() {
		delete(f.Accounts, name)
	}
	for day := range f.rankedDays {
		delete(f.Accounts, account.Units.On(day, e.Item.SKU))
	}
	f.Deleted = append(f.Deleted, e)
}
