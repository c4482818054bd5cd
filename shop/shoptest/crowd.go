package shoptest

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"

	"till/shop"
)

// A Crowd makes up requests and moves the clock. It draws from few names and small numbers, so
// that requests collide, and now and then from the limits.
type Crowd struct {
	random *rand.Rand
	model  *Model
	now    shop.Instant
	orders []uuid.UUID
	keys   int
	sales  []uuid.UUID // Of this batch. Nobody can know their ids before it is answered.
	last   *shop.PlaceOrder
}

var (
	skus      = []string{"a", "b", "B", "a/b c", "운동화", "u10", "u9"}
	customers = []string{"ana", "ben", "김", "0"}
)

// NewCrowd returns a crowd that depends on nothing but the seed and the model.
func NewCrowd(seed uint64, model *Model) *Crowd {
	return &Crowd{random: rand.New(rand.NewPCG(seed, 0)), model: model, now: model.Head.Clock}
}

// Batch returns the next batch. The caller gives it a token for each step.
func (c *Crowd) Batch() shop.Batch {
	c.now += shop.Instant(c.jump().Milliseconds())
	c.orders, c.sales = append(c.orders, c.sales...), nil
	batch := shop.Batch{Now: c.now, Today: shop.DayOf(c.now.Time())}
	for range 1 + c.random.IntN(24) {
		command := c.command()
		if keyed, ok := command.(shop.KeyedCommand); ok {
			batch.Requests = append(batch.Requests, shop.Keyed(c.key(), keyed))
		} else {
			batch.Requests = append(batch.Requests, shop.Request{Command: command})
		}
	}
	return batch
}

func (c *Crowd) jump() time.Duration {
	switch n := c.random.IntN(100); {
	case n < 2:
		return time.Duration(1+c.random.IntN(4)) * 24 * time.Hour
	case n < 10:
		return time.Duration(1+c.random.IntN(12)) * time.Hour
	case n < 16:
		return -3 * time.Second // Another server's clock.
	default:
		return time.Duration(c.random.IntN(5)) * 500 * time.Millisecond
	}
}

func (c *Crowd) key() string {
	if c.oneIn(6) {
		return fmt.Sprint(c.keys - c.random.IntN(pick(c, 4, 60, 400)))
	}
	c.keys++
	return fmt.Sprint(c.keys)
}

func (c *Crowd) command() shop.Command {
	switch n := c.random.IntN(100); {
	case n < 34:
		return c.place()
	case n < 44:
		return &shop.ConfirmOrder{OrderTarget: c.target(), PaymentReference: pick(c, "", "pay-1"), Late: c.oneIn(2)}
	case n < 48:
		return &shop.ExtendOrder{OrderTarget: c.target(), HoldSeconds: pick[int64](c, 1, 5, shop.MaxHoldSeconds)}
	case n < 54:
		return &shop.CancelOrder{OrderTarget: c.target(), IfStatus: pick(c, "", "", shop.Held, shop.Confirmed)}
	case n < 66:
		return c.refund()
	case n < 74:
		return c.save()
	case n < 82:
		return c.adjustStock()
	case n < 89:
		return &shop.AdjustPoints{
			Customer: pick(c, customers...), Reason: pick(c, "", "gift\n"),
			Amount: pick[int64](c, -200, -5, 0, 30, 100, 100, c.rarely(shop.MaxAmount, 7), c.rarely(-shop.MaxAmount, -1)),
		}
	default:
		return pick[shop.Command](c, &shop.ReadOrder{OrderTarget: c.target()}, &shop.ReadItem{SKU: pick(c, skus...)},
			&shop.ReadPoints{Customer: pick(c, customers...)}, shop.Tick{})
	}
}

func (c *Crowd) place() shop.Command {
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:], c.random.Uint64())
	place := &shop.PlaceOrder{
		ID: id, Customer: pick(c, customers...), Lines: c.lines(skus), Payment: pick(c, shop.Points, shop.External),
		HoldSeconds: pick[int64](c, 0, 0, 1, 3, 10, shop.MaxHoldSeconds), Reference: pick(c, "", "cart-1"),
		ExpectedTotal: maybe(c, 10, pick[int64](c, 0, 5, 10)),
	}
	if last := c.last; last != nil && c.oneIn(3) { // A crowd wants the same thing.
		terms := *last
		terms.ID, terms.Customer, terms.Reference = place.ID, place.Customer, place.Reference
		place = &terms
	}
	c.last = place
	if place.HoldSeconds > 0 {
		c.orders = append(c.orders, id)
	} else {
		c.sales = append(c.sales, id)
	}
	return place
}

func (c *Crowd) lines(from []string) (lines []shop.Quantity) {
	for _, i := range c.random.Perm(len(from))[:min(len(from), pick(c, 1, 1, 2, 3))] {
		lines = append(lines, shop.Quantity{SKU: from[i], Quantity: pick(c, 1, 1, 2, 3, c.rarely(shop.MaxQuantity, 1))})
	}
	return lines
}

// target is mostly a recent order that was accepted, and sometimes any id that was tried.
func (c *Crowd) target() shop.OrderTarget {
	recent := c.orders[max(0, len(c.orders)-pick(c, 8, 40, 1000)):]
	if !c.oneIn(8) {
		recent = slices.DeleteFunc(slices.Clone(recent), func(id uuid.UUID) bool { return c.model.Orders[id] == nil })
	}
	if len(recent) == 0 {
		return shop.OrderTarget{}
	}
	return shop.OrderTarget{ID: pick(c, recent...)}
}

func (c *Crowd) refund() shop.Command {
	target, from := c.target(), skus
	if order := c.model.Orders[target.ID]; order != nil && !c.oneIn(8) {
		from = nil
		for _, line := range order.Lines {
			from = append(from, line.SKU)
		}
	}
	return &shop.RefundOrder{OrderTarget: target, Lines: c.lines(from), Restock: !c.oneIn(3), Reason: pick(c, "", "torn")}
}

func (c *Crowd) save() shop.Command {
	sku := pick(c, skus...)
	return &shop.SaveItem{SKU: sku, Definition: shop.Definition{
		Name: pick(c, "Shoe", "신발"), Price: pick(c, 0, 5, 5, 20, c.rarely(shop.MaxAmount, 1)),
		Product: maybe(c, 2, pick(c, "p", "q")), InitialStock: pick[int64](c, 0, 5, 30),
		Unlimited: c.oneIn(5), Active: !c.oneIn(12),
		LimitPerCustomer: maybe(c, 3, pick[int64](c, 1, 4, 30)), LimitGroup: pick(c, sku, "drop"),
		StartsAt: maybe(c, 10, c.now+pick[shop.Instant](c, -1000, 1000)), EndsAt: maybe(c, 14, c.now+2000),
		RestockTo: maybe(c, 2, pick[int64](c, 0, 10, 25)),
	}}
}

func (c *Crowd) adjustStock() shop.Command {
	adjust := &shop.AdjustStock{SKU: pick(c, skus...), Reason: pick(c, "", "count")}
	if c.oneIn(3) {
		shelf := c.model.State.Stock[adjust.SKU]
		adjust.Set = new(pick(c, 0, 8, 20, c.rarely(shop.MaxStock, 2)))
		adjust.Expect = maybe(c, 2, pick(c, 3, shelf.Available+shelf.Held))
	} else {
		adjust.Add = pick(c, -6, 0, 5, 12, c.rarely(shop.MaxStock, 3))
	}
	return adjust
}

func (c *Crowd) oneIn(n int) bool { return c.random.IntN(n) == 0 }

func (c *Crowd) rarely(extreme, usual int64) int64 {
	if c.oneIn(4) {
		return extreme
	}
	return usual
}

func pick[T any](c *Crowd, from ...T) T { return from[c.random.IntN(len(from))] }

func maybe[T any](c *Crowd, oneIn int, value T) *T {
	if c.oneIn(oneIn) {
		return &value
	}
	return nil
}
