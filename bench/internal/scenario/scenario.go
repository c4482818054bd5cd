// Package scenario says what a load test stocks, what its crowd asks for, and what the shop's
// books must show afterwards. It does no I/O.
package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// OpeningPoints is each customer's first balance, more than any run can spend.
const OpeningPoints = 100_000_000_000

const (
	ampleStock = 100_000_000_000
	hotPrice   = 100
	menuLength = 30
	cafeLines  = 3
	topUp      = 500

	copiesInStorm = 4
	lateRetryLag  = 1000 // Orders placed between an order and its late retry.
)

// An Item is one thing on sale, with its opening stock.
type Item struct {
	SKU   string
	Price int64
	Stock int64

	Limit      int64 // For each customer, across the LimitGroup. 0 means none.
	LimitGroup string
}

// A Scenario is one kind of crowd.
type Scenario struct {
	Name    string
	Summary string
	// Finite says that the stock is measured out for a crowd of a known size.
	Finite bool
	// ByCard says that nobody pays with points.
	ByCard bool
	// Batched says that each request carries BatchSize orders.
	Batched bool
	// Revisits says that the crowd first places orders, which are not timed, until Crowd.Revisit.
	Revisits bool
	// Coupon says that every order carries CouponCode.
	Coupon bool
	// Earns says that the shop gives points, at EarnBasisPoints.
	Earns bool
	// Items returns what the shop sells to a crowd of the given size.
	Items func(crowd int64) []Item

	call func(c *Crowd, n uint64) Call
}

// All lists the scenarios, the default first.
var All = []Scenario{HotItem, {
	Name:    "sell-out",
	Summary: "one item, with stock for 1% of the buyers",
	Finite:  true,
	Items:   func(crowd int64) []Item { return oneItem(max(1, crowd/100)) },
	call:    (*Crowd).buyOne,
}, {
	Name:    "cafe",
	Summary: "menu and ranking reads, top-ups, and carts over Zipf-distributed items",
	Items:   menu,
	call:    (*Crowd).visitCafe,
}, {
	Name:    "retry-storm",
	Summary: "every order is sent three times at once, and once more later",
	Items:   ample,
	call:    (*Crowd).buyAgainAndAgain,
}, {
	Name:    "hold-confirm",
	Summary: "every buyer holds a unit, then confirms the hold",
	Items:   ample,
	call:    (*Crowd).holdThenConfirm,
}, {
	Name:    "card-checkout",
	Summary: "buyers hold one limited pair each and pay by card; some cancel, some try for two",
	ByCard:  true,
	Items:   shoeSizes,
	call:    (*Crowd).checkOutByCard,
}, Checkout, Drop, WithCoupon, SplitPayment, Batches, Repeats, OrderReads, Refusals, ItemList}

// Drop is played in steps: see Crowd.Gather, Crowd.Release and Crowd.DonePolling.
var Drop = Scenario{
	Name:    "drop",
	Summary: "a crowd joins a line, polls its tickets, and pays or walks away in turn",
	ByCard:  true,
	Items:   func(int64) []Item { return oneItem(0) },
	call:    (*Crowd).standInLine,
}

// The scenarios that comparisons are built from.
var (
	HotItem = Scenario{
		Name:    "hot-item",
		Summary: "everyone buys one item with points, and the stock is ample",
		Items:   ample,
		call:    (*Crowd).buyOne,
	}
	Checkout = Scenario{
		Name:    "checkout",
		Summary: "one of a million customers holds 1-5 of 5,000 limited items, then pays by card",
		ByCard:  true,
		Items:   catalogue,
		call:    (*Crowd).checkOutCart,
	}
	WithCoupon = Scenario{
		Name:    "coupon",
		Summary: "the hot item, with the same coupon on every order",
		Coupon:  true,
		Items:   ample,
		call:    (*Crowd).buyWithCoupon,
	}
	SplitPayment = Scenario{
		Name:    "split-payment",
		Summary: "the hot item with a coupon, paid partly in points, and earning on the rest",
		Coupon:  true,
		Earns:   true,
		Items:   ample,
		call:    (*Crowd).buyWithSplitPayment,
	}
	Batches = Scenario{
		Name:    "batch",
		Summary: "the hot item, with 100 orders in each request",
		Batched: true,
		Items:   ample,
		call:    (*Crowd).buyInBatch,
	}
	Repeats = Scenario{
		Name:     "repeats",
		Summary:  "everyone sends a finished order again, under its key",
		Revisits: true,
		Items:    ample,
		call:     revisitBy(Repeat),
	}
	OrderReads = Scenario{
		Name:     "order-reads",
		Summary:  "everyone reads a finished order by its id",
		Revisits: true,
		Items:    ample,
		call:     revisitBy(ReadOrder),
	}
	Refusals = Scenario{
		Name:    "refusals",
		Summary: "everyone tries to buy an item that is sold out",
		Items:   func(int64) []Item { return oneItem(0) },
		call:    (*Crowd).buyOne,
	}
	ItemList = Scenario{
		Name:    "item-list",
		Summary: "everyone reads the item list of a shop with one item",
		ByCard:  true, // Handing out points would be a rush, to which the first second's readers give way.
		Items:   ample,
		call:    func(*Crowd, uint64) Call { return Call{Route: ListItems} },
	}
)

// Named finds a scenario.
func Named(name string) (Scenario, error) {
	var names []string
	for _, s := range All {
		names = append(names, s.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return Scenario{}, fmt.Errorf("there is no scenario %q: choose from %s", name, strings.Join(names, ", "))
	}
	return All[i], nil
}

// Customer returns the id of the nth customer.
func Customer(n int) string { return customerPrefix + strconv.Itoa(n) }

func sku(n int) string { return skuPrefix + strconv.Itoa(n) }

func oneItem(stock int64) []Item { return []Item{{SKU: sku(0), Price: hotPrice, Stock: stock}} }

func ample(int64) []Item { return oneItem(ampleStock) }

func menu(int64) []Item {
	items := make([]Item, menuLength)
	for i := range items {
		items[i] = Item{SKU: sku(i), Price: int64(200 + 10*i), Stock: ampleStock}
	}
	return items
}

func (c *Crowd) buyOne(key uint64) Call {
	return Call{Route: Order, key: key, customer: int(key % uint64(c.customers)), cart: cart{{item: 0, quantity: 1}}}
}

// buyAgainAndAgain makes retries that race their original, and ones that find it in the ledger.
func (c *Crowd) buyAgainAndAgain(n uint64) Call {
	key := n / copiesInStorm
	if n%copiesInStorm == copiesInStorm-1 {
		key -= min(key, lateRetryLag)
	}
	return c.buyOne(key)
}

func (c *Crowd) holdThenConfirm(n uint64) Call {
	if len(c.holds) > 0 {
		return c.endHold(Confirm, n)
	}
	hold := c.buyOne(n)
	hold.Route = Hold
	return hold
}

// endHold confirms or cancels the oldest hold.
func (c *Crowd) endHold(route Route, n uint64) Call {
	call := c.holds[0]
	c.holds = c.holds[1:]
	call.Route, call.key = route, n
	return call
}

func (c *Crowd) visitCafe(n uint64) Call {
	call := Call{key: n, customer: c.random.IntN(c.customers)}
	switch percent := c.random.IntN(100); {
	case percent < 40:
		call.Route = ListItems
	case percent < 50:
		call.Route = Ranking
	case percent < 60:
		call.Route = TopUp
	default:
		call.Route = Order
		for i := range 1 + c.random.IntN(cafeLines) {
			call.cart[i] = line{item: uint16(c.popular.Uint64()), quantity: uint8(1 + c.random.IntN(2))}
		}
	}
	return call
}
