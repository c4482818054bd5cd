package store

import (
	"context"
	"strconv"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// PackState is part of Load.
func (l *load) PackState(part *event.Effects) Chunk { return l.pack(part, nil) }

// PackMembers is part of Load.
func (l *load) PackMembers(members []shop.Member) Chunk { return l.pack(event.NewEffects(), members) }

// PackChanges is part of Load.
func (l *load) PackChanges(changes *event.Effects) Chunk {
	var members []shop.Member
	for _, e := range changes.Open {
		if e.Order.Status == shop.Waiting {
			members = append(members, e.Order.Members()...)
		}
	}
	return l.pack(changes, members)
}

// pack writes what load.lua takes. Most of it is choices, like those of any plan.
func (l *load) pack(effects *event.Effects, members []shop.Member) Chunk {
	w := &planWriter{writer: &writer{}}
	t := w.table()
	var ended, current, older []string
	for _, e := range effects.Ended {
		if e.Was == shop.Held {
			ended = append(ended, string(e.Order.ID[:]))
		}
	}
	t.field("ended_holds").texts(ended)
	for digest, period := range effects.Keys {
		switch period {
		case l.period:
			current = append(current, string(digest[:]))
		case l.period - 1:
			older = append(older, string(digest[:]))
		}
	}
	t.field("digests").texts(current)
	t.field("older_digests").texts(older)

	t.field("choices").list(len(effects.Deleted) + 1)
	for _, e := range effects.Deleted {
		deleting := post.Deleting(event.Event{Item: e.Item, Locations: e.Locations})
		deleting.Postings = nil // The effects have them.
		w.choice(deleting)
	}
	w.effects(effects, members)
	packed := w.String()
	return Chunk{effects.Records() + len(members), func(ctx context.Context) error { return l.add(ctx, packed) }}
}

func (w *planWriter) effects(effects *event.Effects, members []shop.Member) {
	var (
		choice post.Choice
		waits  []*shop.Order
	)
	for name, amount := range effects.Accounts {
		if name.Kind.Use() != account.Report {
			choice.Postings = append(choice.Postings, post.Posting{Account: name, Amount: amount})
		}
		if name.Kind == account.Awaited { // It needs a look before it has an outlook.
			choice.Wakes, choice.Stirs = append(choice.Wakes, name.Subject), true
		}
	}
	w.drafts = nil
	for _, e := range effects.Open {
		if e.Order.Status == shop.Waiting {
			waits = append(waits, e.Order)
			continue
		}
		draft := post.Draft{Event: event.Event{Type: event.OrderHeld, Order: e.Order}}
		choice.Drafts, w.drafts = append(choice.Drafts, draft), append(w.drafts, appendPacked(nil, &draft))
	}

	t := w.table()
	t.field("events").number(0)
	w.changes(t, &choice)
	w.holds(t, choice.Drafts)
	rare := t.field("rare").table()
	rare.field("definitions").list(2 * len(effects.Definitions))
	for topic, definition := range effects.Definitions {
		w.text(topic.String()).text(packDefinition(topic, definition))
	}
	var left []*shop.Order
	for _, e := range effects.Ended {
		if e.Was == shop.Waiting {
			left = append(left, e.Order)
		}
	}
	writeLeft(rare.field("left").table(), left)
	writeLoaded(rare.field("loaded").table(), waits, members)
}

func writeLoaded(t table, waits []*shop.Order, members []shop.Member) {
	var records, ends, scored []string
	for _, order := range waits {
		waiter := order.Waiter()
		if records = append(records, string(waiter[:]), packWait(order)); order.Wait.Seconds == 0 {
			ends = append(ends, strconv.FormatInt(int64(order.ExpiresAt), 10), string(waiter[:]))
		}
	}
	for _, member := range members {
		scored = append(scored, "0", packMember(member))
	}
	t.field("records").texts(records)
	t.field("ends").texts(ends)
	t.field("members").texts(scored)
}
