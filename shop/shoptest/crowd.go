package shoptest

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/plan"
)

// A Crowd makes up requests and moves the clock. It draws from few names and small numbers, so
// that requests collide, and now and then from the limits.
type Crowd struct {
	random *rand.Rand
	model  *Model
	now    shop.Instant
	orders []uuid.UUID
	keys   int
	sales  []uuid.UUID // Of this round. Nobody can know their ids before it is answered.
	last   *plan.PlaceOrder
	// areFans is so for a while in every crowd.
	areFans   bool
	rounds    int
	chainFrom int // The round after which the shop has locations.
}

var (
	skus      = []string{"a", "b", "B", "a/b c", "운동화", "u10", "u9"}
	scarce    = skus[:2] // These have little stock, and so the longest waitlists.
	customers = []string{"ana", "ben", "김", "0", `"reason":"x"`, "eve"}
	codes     = []string{"TEN", "OFF-7", "ONCE"}
)

// NewCrowd returns a crowd that depends on nothing but the seed and the model.
func NewCrowd(seed uint64, model *Model) *Crowd {
	return &Crowd{random: rand.New(rand.NewPCG(seed, 0)), model: model, now: model.Head.Clock, chainFrom: []int{0, 1000, 50}[seed%3]}
}

// Round returns the next.
func (c *Crowd) Round() Round {
	c.rounds++
	c.areFans = c.rounds/20%3 == 1
	c.now += shop.Instant(c.jump().Milliseconds())
	c.orders, c.sales = append(c.orders, c.sales...), nil
	round := Round{Now: c.now}
	if c.oneIn(5) {
		erase := &plan.EraseCustomer{Customer: pick(c, customers...), Alias: fmt.Sprint("erased-", c.random.Uint32()), Forfeit: !c.oneIn(3)}
		round.Requests = []plan.Request{{Command: erase, Actor: shop.Admin}}
		return round
	}
	round.Paused = shop.Paused{Holds: c.oneIn(6), Turns: c.oneIn(10)}
	for range 1 + c.random.IntN(32) {
		request := plan.Request{Command: c.command()}
		if keyed, ok := request.Command.(plan.KeyedCommand); ok {
			request = plan.Keyed(c.key(), keyed)
		}
		if command, ok := request.Command.(plan.OrderCommand); ok && c.oneIn(2) { // The requests before it may outdate this.
			command.Target().Read = c.model.Read(command.Target().ID)
		}
		request.Actor = pick(c, shop.Admin, shop.Actor{1})
		round.Requests = append(round.Requests, request)
	}
	return round
}

func (c *Crowd) jump() time.Duration {
	switch n := c.random.IntN(100); {
	case c.areFans && n < 8:
		return 0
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

type weighted struct {
	weight int
	make   func() plan.Command
}

func (c *Crowd) command() plan.Command {
	kinds := []weighted{
		{28, c.place}, {14, c.join}, {10, c.confirm}, {3, c.extend}, {3, c.giveGrace}, {8, c.cancel}, {12, c.refund}, {4, c.exchange},
		{6, c.save}, {3, c.patch}, {3, c.deleteItem}, {7, c.adjustStock}, {7, c.adjustPoints}, {2, c.saveCoupon},
		{1, c.setEarnRate}, {6, c.read},
	}
	if c.areFans {
		kinds = c.fanCommands()
	}
	kinds = append(kinds, c.chainCommands()...)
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

func (c *Crowd) read() plan.Command {
	return pick[plan.Command](c, &plan.ReadOrder{OrderTarget: c.target()}, &plan.ReadItem{SKU: pick(c, skus...), Location: c.location()},
		&plan.ReadPoints{Customer: pick(c, customers...)}, plan.Tick{})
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
