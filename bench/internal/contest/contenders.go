// Package contest says who takes part in a comparison, and which ratios it reports.
package contest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"till/bench/internal/baseline"
	"till/bench/internal/rig"
	"till/bench/internal/scenario"
)

// The contenders that are another build of till.
const (
	otherAsync     = "other-async"
	otherSync      = "other-sync"
	otherSyncBatch = "other-sync-batch"
	otherCheckout  = "other-checkout"
)

const manyCoupons = 100_000

// A Contender is one service under one kind of load.
type Contender struct {
	Name        string
	Setup       rig.Setup
	Durability  string
	Scenario    scenario.Scenario
	Shops       int  // Busy at once, if more than one.
	RedisDead   bool // Killed once the shop is stocked.
	IdleCoupons int  // That the shop has and nobody uses.

	summary string
	counts  scenario.Outcome
	unit    string
	rival   string // The contender of another build that this one is held against.
}

// contenders run in this order, so those whose ratio matters most stand side by side.
var contenders = []Contender{
	selling("async-batch", "till, async, with 100 orders in each request",
		Contender{Durability: "async", Scenario: scenario.Batches, rival: otherAsync}),
	selling(otherAsync, "the build that --against names, async", Contender{Durability: "async"}),
	selling("async", "till, answering once Redis has decided", Contender{Durability: "async", rival: otherAsync}),
	baselineSelling(baseline.LuaInsert, "a Lua call, then an INSERT, for each order"),
	selling("sync", "till, answering once Postgres has committed", Contender{Durability: "sync", rival: otherSync}),
	selling(otherSync, "the build that --against names, sync", Contender{Durability: "sync"}),
	selling("sync-batch", "till, sync, with 100 orders in each request",
		Contender{Durability: "sync", Scenario: scenario.Batches, rival: otherSyncBatch}),
	selling(otherSyncBatch, "the same for the build that --against names", Contender{Durability: "sync", Scenario: scenario.Batches}),
	selling("checkout", "till, sync, with a hold of 1-5 items and its confirmation for each order",
		Contender{Durability: "sync", Scenario: scenario.Checkout, rival: otherCheckout}),
	selling(otherCheckout, "the same for the build that --against names", Contender{Durability: "sync", Scenario: scenario.Checkout}),
	selling(baseline.SQLCheckout, "the same in plain SQL, with one statement for each",
		Contender{Setup: rig.Setup{Design: baseline.SQLCheckout}, Scenario: scenario.Checkout}),
	selling("sync-no-redis", "till, sync, with Redis dead and the ledger deciding", Contender{Durability: "sync", RedisDead: true}),
	selling("sync-200-shops", "till, with 200 busy sync shops", Contender{Durability: "sync", Shops: 200}),
	selling("sync-5-servers", "five servers of till, sync", Contender{Durability: "sync", Setup: rig.Setup{Servers: 5}}),
	selling("async-5-servers", "five servers of till, async", Contender{Durability: "async", Setup: rig.Setup{Servers: 5}}),
	selling("split-payment", "till, async, with a coupon, split payment and earning in each order",
		Contender{Durability: "async", Scenario: scenario.SplitPayment}),
	selling("async-among-100k", "till, async, with plain orders among 100,000 coupons",
		Contender{Durability: "async", IdleCoupons: manyCoupons}),
	selling("coupon", "till, async, with the shop's only coupon on each order", Contender{Durability: "async", Scenario: scenario.WithCoupon}),
	selling("coupon-among-100k", "the same, among 100,000 coupons",
		Contender{Durability: "async", Scenario: scenario.WithCoupon, IdleCoupons: manyCoupons}),
	{
		Name: "repeats", summary: "till, answering repeats of finished orders",
		Durability: "async", Scenario: scenario.Repeats, counts: scenario.Replayed, unit: "repeats",
	}, {
		Name: "order-reads", summary: "till, answering reads of finished orders",
		Durability: "async", Scenario: scenario.OrderReads, counts: scenario.Read, unit: "reads",
	},
	selling("unbatched", "till, async, with a script call for each order",
		Contender{Durability: "async", Setup: rig.Setup{ServeArgs: []string{"--max-batch=1"}}}),
	baselineSelling(baseline.ConditionalUpdate, "one conditional UPDATE statement for each order"),
	baselineSelling(baseline.RowLock, "SELECT ... FOR UPDATE on wallet and item"),
	{
		Name: "refusals", summary: "till, refusing orders for an item that is sold out",
		Durability: "async", Scenario: scenario.Refusals, counts: scenario.Refused, unit: "refusals",
	}, {
		Name: "ceiling", summary: "a constant answer to an order",
		Setup: rig.Setup{Design: baseline.Ceiling}, Scenario: scenario.HotItem, counts: scenario.Accepted, unit: "answers",
	}, {
		Name: "item-list", summary: "till, serving the item list from memory",
		Durability: "async", Scenario: scenario.ItemList, counts: scenario.Read, unit: "reads",
	}, {
		Name: "read-ceiling", summary: "a constant answer to a read",
		Setup: rig.Setup{Design: baseline.Ceiling}, Scenario: scenario.ItemList, counts: scenario.Read, unit: "answers",
	},
}

// selling makes c a contender that counts orders, by default for one hot item.
func selling(name, summary string, c Contender) Contender {
	c.Name, c.summary, c.counts, c.unit = name, summary, scenario.Accepted, ordersUnit
	if c.Scenario.Name == "" {
		c.Scenario = scenario.HotItem
	}
	return c
}

func baselineSelling(design, summary string) Contender {
	return selling(design, summary, Contender{Setup: rig.Setup{Design: design}})
}

func (c Contender) isOtherBuild() bool { return strings.HasPrefix(c.Name, "other-") }

// Describe describes the contenders, one to a line.
func Describe() string {
	var text strings.Builder
	for _, c := range contenders {
		fmt.Fprintf(&text, "  %-20s%s\n", c.Name, c.summary)
	}
	return text.String()
}

// Choose returns the named contenders, or all of them if none is named. With another
// build, each brings its rival.
func Choose(names []string, otherBuild string) ([]Contender, error) {
	wanted := map[string]bool{}
	var known []string
	for _, c := range contenders {
		known = append(known, c.Name)
		if len(names) == 0 || slices.Contains(names, c.Name) {
			wanted[c.Name], wanted[c.rival] = true, true
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no contender %q: choose from %s", name, strings.Join(known, ", "))
		}
	}

	var chosen []Contender
	for _, c := range contenders {
		switch {
		case !wanted[c.Name]:
		case !c.isOtherBuild():
			chosen = append(chosen, c)
		case otherBuild != "":
			c.Setup.Binary = otherBuild
			chosen = append(chosen, c)
		case slices.Contains(names, c.Name):
			return nil, fmt.Errorf("%s needs --against", c.Name)
		}
	}
	if otherBuild != "" && !slices.ContainsFunc(chosen, Contender.isOtherBuild) {
		return nil, errors.New("--only leaves nothing to hold against the other build: add async or sync")
	}
	return chosen, nil
}
