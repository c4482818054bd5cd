package store

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Redis keeps an open order as the making of its last event: the step's time and day, the buyer, and the
// draft, which the script copies unopened. view/holds.lua and view/waitlists.lua put the rest around that.

var errNotWhole = unreadable(errors.New("an open order is not whole"))

// An orderReader reads open orders. A crowd has the same draft, so it keeps the last.
type orderReader struct {
	packed string
	draft  post.Draft
}

func (o *orderReader) order(stamp post.Stamp, buyer *post.Buyer, draft string) (*shop.Order, error) {
	r := newReader(draft)
	if draft != o.packed || o.draft.Order == nil {
		o.packed, o.draft = draft, post.Draft{}
		if r.value(&o.draft); o.draft.Type == "" && o.draft.Order != nil {
			o.draft.Type, o.draft.Order.Status = event.OrderWaiting, shop.Waiting
		}
	}
	if r.err != nil {
		return nil, r.err
	} else if order := o.draft.Order; order == nil || len(order.Lines) == 0 || order.Status == shop.Waiting && order.Wait == nil {
		return nil, errNotWhole
	}
	return o.draft.OrderAt(stamp, buyer), nil
}

// carry writes the part of a hold's record that the script only copies. view/holds.lua describes it.
func (w *planWriter) carry(hold *shop.Order, draft []byte) {
	owner := w.owner
	w.owner = hold.Customer
	w.b = binary.BigEndian.AppendUint32(w.b, uint32(hold.Version))
	w.b = append(binary.BigEndian.AppendUint32(w.b, uint32(len(draft))), draft...)
	for _, ending := range [...]post.Ending{post.Confirm, post.Release} {
		choice := w.ending.Carry(hold, ending)
		w.number(int64(hold.StockCount()))
		w.postings(choice.Postings)
		w.nested(func() { w.texts(choice.Wakes) })
		if len(choice.Fills) == 0 {
			w.flag(false)
		} else {
			w.fills(choice.Fills)
		}
	}
	w.owner = owner
}

// A holdRecord is a hold as view/holds.lua stores it.
type holdRecord struct {
	*shop.Order
	expiresAt      shop.Instant
	customer       string
	draft, carried string
}

// hold reads a record, which may end after its draft.
func (o *orderReader) hold(record string) (hold holdRecord, err error) {
	const idBytes, headBytes, versionBytes, lengthBytes = 16, 36, 4, 4
	if len(record) < headBytes {
		return hold, errNotWhole
	}
	head, buyer := []byte(record[:headBytes]), post.Buyer{}
	buyer.ID, head = uuid.UUID(head), head[idBytes:]
	instant := func(b []byte) shop.Instant { return shop.Instant(math.Float64frombits(binary.BigEndian.Uint64(b))) }
	stamp := post.Stamp{At: instant(head[8:]), Day: shop.Day(binary.BigEndian.Uint32(head[16:]))}
	buyer.Customer, record, _ = strings.Cut(record[headBytes:], "\x00")
	buyer.Reference, record, _ = strings.Cut(record, "\x00")
	if len(record) < versionBytes+lengthBytes {
		return hold, errNotWhole
	}
	draft := record[versionBytes+lengthBytes:]
	draft = draft[:min(len(draft), int(binary.BigEndian.Uint32([]byte(record[versionBytes:versionBytes+lengthBytes]))))]
	hold = holdRecord{expiresAt: instant(head), customer: buyer.Customer, draft: draft, carried: record}
	hold.Order, err = o.order(stamp, &buyer, draft)
	return hold, err
}

// isSound reports whether what the script reads of a hold agrees with its order.
func (h holdRecord) isSound() bool {
	w := planWriter{writer: &writer{}}
	w.carry(h.Order, []byte(h.draft))
	return h.expiresAt == h.ExpiresAt && h.customer == h.Customer && w.String() == h.carried
}

// wait reads a waiting order, but for its commitment.
func (o *orderReader) wait(record string) (*shop.Order, error) {
	r := newReader(record)
	rank, _, id, entry := r.number(), r.text(), r.id(), r.text()
	stamp := post.Stamp{At: r.instant(), Day: shop.Day(r.number())}
	buyer := post.Buyer{ID: id, Rank: rank, Entry: shop.Bytes(entry), Customer: r.text(), Reference: r.text()}
	if r.err != nil {
		return nil, r.err
	}
	return o.order(stamp, &buyer, r.rest())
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
