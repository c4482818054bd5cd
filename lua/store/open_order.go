package store

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Redis keeps an open order as the making of its last event: the step's time and day, the buyer, and the
// draft, which the script copies unopened. view/holds.lua and view/waitlists.lua put the rest around that.

// An orderReader reads open orders. A crowd has the same draft, so it keeps the last.
type orderReader struct {
	packed string
	draft  post.Draft
}

func (o *orderReader) order(r *reader, buyer post.Buyer) (*shop.Order, error) {
	stamp := post.Stamp{At: r.instant(), Day: shop.Day(r.number())}
	buyer.Customer, buyer.Reference = r.text(), r.text()
	if packed := r.rest(); r.err == nil && (packed != o.packed || o.draft.Order == nil) {
		o.packed, o.draft = packed, post.Draft{}
		if r.value(&o.draft); o.draft.Type == "" && o.draft.Order != nil {
			o.draft.Type, o.draft.Order.Status = event.OrderWaiting, shop.Waiting
		}
	}
	if r.err != nil {
		return nil, r.err
	} else if order := o.draft.Order; order == nil || len(order.Lines) == 0 || order.Status == shop.Waiting && order.Wait == nil {
		return nil, unreadable(errors.New("an open order is not whole"))
	}
	return o.draft.OrderAt(stamp, &buyer), nil
}

// shown reads a hold's order that follows its id, as a decision has it.
func (o *orderReader) shown(packed string) (*shop.Order, error) {
	var buyer post.Buyer
	return o.order(newReader(packed[copy(buyer.ID[:], packed):]), buyer)
}

// A holdRecord is a hold as view/holds.lua stores it.
type holdRecord struct {
	*shop.Order
	expiresAt                  shop.Instant
	version                    int64
	customer, confirm, release string
}

func (o *orderReader) hold(id uuid.UUID, record string) (hold holdRecord, err error) {
	r := newReader(record)
	hold = holdRecord{expiresAt: r.instant(), version: r.number(), customer: r.text(), confirm: r.text(), release: r.text()}
	hold.Order, err = o.order(newReader(r.text()), post.Buyer{ID: id})
	return hold, err
}

// isSound reports whether what the script reads of a hold agrees with its order.
func (h holdRecord) isSound() bool {
	carries := func(stored string, ending post.Ending) bool {
		var w writer
		writeCarried(&w, h.Order, ending)
		return w.String() == stored
	}
	return h.expiresAt == h.ExpiresAt && h.version == h.Version && h.customer == h.Customer &&
		carries(h.confirm, post.Confirm) && carries(h.release, post.Release)
}

// wait reads a waiting order, but for its commitment.
func (o *orderReader) wait(record string) (*shop.Order, error) {
	r := newReader(record)
	rank, _, id, entry := r.number(), r.text(), r.id(), r.text()
	return o.order(r, post.Buyer{ID: id, Rank: rank, Entry: shop.Bytes(entry)})
}

// packWait returns the record that the script made when the order joined.
func packWait(order *shop.Order) string {
	w := &writer{make([]byte, 0, 160)}
	w.number(order.Wait.Rank).text(queuePrefix(countedIn(order.Members()))).bytes(order.ID[:]).text(string(order.Wait.Entry))
	w.number(int64(order.CreatedAt)).number(int64(order.BusinessDate)).text(order.Customer).text(order.Reference)
	w.b = appendWaiting(w.b, order, 0)
	return w.String()
}

// appendWaiting appends the draft of an order that joins, without what a million of them would all repeat: its
// type, its status, and its commitment, which is that of its waitlist's draw.
func appendWaiting(b []byte, order *shop.Order, lasts int64) []byte {
	terms := withoutCommitment(order)
	terms.ID, terms.Customer, terms.Reference, terms.CreatedAt, terms.BusinessDate = uuid.Nil, post.Anyone, "", 0, 0
	terms.Status, terms.Wait.Rank, terms.Wait.Entry = "", 0, ""
	return appendPacked(b, &post.Draft{Event: event.Event{Order: terms}, Lasts: lasts})
}

func withoutCommitment(waiting *shop.Order) *shop.Order {
	order := *waiting
	order.Wait = new(*order.Wait)
	order.Wait.Commitment = ""
	return &order
}

// restoreCommitments gives some orders, of which any may be nil, those that their records lack.
func restoreCommitments(ctx context.Context, read post.Read, orders []*shop.Order) error {
	var (
		topics []shop.Topic
		drawn  []*shop.Order
	)
	for _, order := range orders {
		if order != nil && order.Status == shop.Waiting && order.Wait.Entry != "" {
			if drawn = append(drawn, order); !slices.Contains(topics, shop.DrawTopic.Of(order.Waitlist())) {
				topics = append(topics, shop.DrawTopic.Of(order.Waitlist()))
			}
		}
	}
	if drawn == nil {
		return nil
	}
	draws, _, err := read(ctx, topics, nil)
	for i, defined := range draws {
		draw, found := defined.Value.(*shop.Draw)
		if !found {
			return unreadable(errors.New("an entry has no draw"))
		}
		commitment := draw.Commitment()
		for _, order := range drawn {
			if order.Waitlist() == topics[i].Name {
				order.Wait.Commitment = commitment
			}
		}
	}
	return err
}
