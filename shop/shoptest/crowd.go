package shoptest

import (
	"fmt"
	"math/rand/v2"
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
	scarce    = skus[:2] // These have little stock, and so the longest lines.
	customers = []string{"ana", "ben", "김", "0", `"reason":"x"`, "eve"}
	codes     = []string{"TEN", "OFF-7", "ONCE"}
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
	// Redis takes two calls for an erasure, which match the model's one step if nothing else happens.
	if c.oneIn(5) && !c.model.HasUpkeep(batch) {
		erase := &shop.EraseCustomer{Customer: pick(c, customers...), Alias: fmt.Sprint("erased-", c.random.Uint32()), Forfeit: !c.oneIn(3)}
		batch.Requests = []shop.Request{{Command: erase, Actor: shop.Admin}}
		return batch
	}
	batch.Paused = shop.Paused{Holds: c.oneIn(6), Turns: c.oneIn(10)}
	for range 1 + c.random.IntN(32) {
		request := shop.Request{Command: c.command()}
		if keyed, ok := request.Command.(shop.KeyedCommand); ok {
			request = shop.Keyed(c.key(), keyed)
		}
		request.Actor = pick(c, shop.Admin, shop.Actor{1})
		batch.Requests = append(batch.Requests, request)
	}
	return batch
}

func (c *Crowd) jump() time.Duration {
	switch n := c.random.IntN(100); {
	case n < 2:
		return time.Duration(1+c.random.IntN(4)) * 24 * time.Hour
	case n < 8:
		return time.Duration(1+c.random.IntN(12)) * time.Hour
	case n < 14:
		return -3 * time.Second // Another server's clock.
	default:
		return time.Duration(c.random.IntN(5)) * 500 * time.Millisecond
	}
}

func (c *Crowd) key() string {
	if c.oneIn(8) {
		return fmt.Sprint(c.keys - c.random.IntN(pick(c, 4, 60, 400)))
	}
	c.keys++
	return fmt.Sprint(c.keys)
}

func (c *Crowd) command() shop.Command {
	kinds := []struct {
		weight int
		make   func() shop.Command
	}{
		{28, c.place}, {14, c.join}, {10, c.confirm}, {3, c.extend}, {3, c.giveGrace}, {8, c.cancel}, {12, c.refund}, {4, c.exchange},
		{6, c.save}, {3, c.patch}, {1, c.deleteItem}, {7, c.adjustStock}, {7, c.adjustPoints}, {2, c.saveCoupon},
		{1, c.setEarnRate}, {6, c.read},
	}
	total := 0
	for _, kind := range kinds {
		total += kind.weight
	}
	for n := c.random.IntN(total); ; kinds = kinds[1:] {
		if n -= kinds[0].weight; n < 0 {
			return kinds[0].make()
		}
	}
}

func (c *Crowd) read() shop.Command {
	return pick[shop.Command](c, &shop.ReadOrder{OrderTarget: c.target()}, &shop.ReadItem{SKU: pick(c, skus...)},
		&shop.ReadPoints{Customer: pick(c, customers...)}, shop.Tick{})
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
