package bench

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"till/bench/internal/baseline"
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

// A contender is one service under one kind of load.
type contender struct {
	name, summary string
	setup         setup
	durability    string
	scenario      scenario.Scenario
	counts        scenario.Outcome
	unit          string
	shops         int    // Busy at once, if more than one.
	atRandom      bool   // Each order goes to any of them, and not to each in turn.
	redisDead     bool   // Killed once the shop is stocked.
	idleCoupons   int    // That the shop has and nobody uses.
	rival         string // The contender of another build that this one is held against.
}

// contenders run in this order, so those whose ratio matters most stand side by side.
var contenders = []contender{
	selling("async-batch", "till, async, with 100 orders in each request",
		contender{durability: "async", scenario: scenario.Batches, rival: otherAsync}),
	selling(otherAsync, "the build that --against names, async", contender{durability: "async"}),
	selling("async", "till, answering once Redis has decided", contender{durability: "async", rival: otherAsync}),
	baselineSelling(baseline.LuaInsert, "a Lua call, then an INSERT, for each order"),
	selling("sync", "till, answering once Postgres has committed", contender{durability: "sync", rival: otherSync}),
	selling(otherSync, "the build that --against names, sync", contender{durability: "sync"}),
	selling("sync-batch", "till, sync, with 100 orders in each request",
		contender{durability: "sync", scenario: scenario.Batches, rival: otherSyncBatch}),
	selling(otherSyncBatch, "the same for the build that --against names", contender{durability: "sync", scenario: scenario.Batches}),
	selling("checkout", "till, sync, with a hold of 1-5 items and its confirmation for each order",
		contender{durability: "sync", scenario: scenario.Checkout, rival: otherCheckout}),
	selling(otherCheckout, "the same for the build that --against names", contender{durability: "sync", scenario: scenario.Checkout}),
	selling(baseline.SQLCheckout, "the same in plain SQL, with one statement for each",
		contender{setup: setup{design: baseline.SQLCheckout}, scenario: scenario.Checkout}),
	selling("sync-no-redis", "till, sync, with Redis dead and the ledger deciding", contender{durability: "sync", redisDead: true}),
	selling("sync-200-shops", "till, with 200 busy sync shops", contender{durability: "sync", shops: 200}),
	selling("sync-200-at-random", "the same, with each order for any of them", contender{durability: "sync", shops: 200, atRandom: true}),
	selling("sync-5-servers", "five servers of till, sync", contender{durability: "sync", setup: setup{servers: 5}}),
	selling("async-5-servers", "five servers of till, async", contender{durability: "async", setup: setup{servers: 5}}),
	selling("split-payment", "till, async, with a coupon, split payment and earning in each order",
		contender{durability: "async", scenario: scenario.SplitPayment}),
	selling("async-among-100k", "till, async, with plain orders among 100,000 coupons",
		contender{durability: "async", idleCoupons: manyCoupons}),
	selling("coupon", "till, async, with the shop's only coupon on each order", contender{durability: "async", scenario: scenario.WithCoupon}),
	selling("coupon-among-100k", "the same, among 100,000 coupons",
		contender{durability: "async", scenario: scenario.WithCoupon, idleCoupons: manyCoupons}),
	{
		name: "repeats", summary: "till, answering repeats of finished orders",
		durability: "async", scenario: scenario.Repeats, counts: scenario.Replayed, unit: "repeats",
	}, {
		name: "order-reads", summary: "till, answering reads of finished orders",
		durability: "async", scenario: scenario.OrderReads, counts: scenario.Read, unit: "reads",
	},
	selling("unbatched", "till, async, with a script call for each order",
		contender{durability: "async", setup: setup{serveArgs: []string{"--max-batch=1"}}}),
	baselineSelling(baseline.ConditionalUpdate, "one conditional UPDATE statement for each order"),
	baselineSelling(baseline.RowLock, "SELECT ... FOR UPDATE on wallet and item"),
	{
		name: "refusals", summary: "till, refusing orders for an item that is sold out",
		durability: "async", scenario: scenario.Refusals, counts: scenario.Refused, unit: "refusals",
	}, {
		name: "ceiling", summary: "a constant answer to an order",
		setup: setup{design: baseline.Ceiling}, scenario: scenario.HotItem, counts: scenario.Accepted, unit: "answers",
	}, {
		name: "item-list", summary: "till, serving the item list from memory",
		durability: "async", scenario: scenario.ItemList, counts: scenario.Read, unit: "reads",
	}, {
		name: "read-ceiling", summary: "a constant answer to a read",
		setup: setup{design: baseline.Ceiling}, scenario: scenario.ItemList, counts: scenario.Read, unit: "answers",
	},
}

// selling makes c a contender that counts orders, by default for one hot item.
func selling(name, summary string, c contender) contender {
	c.name, c.summary, c.counts, c.unit = name, summary, scenario.Accepted, ordersUnit
	if c.scenario.Name == "" {
		c.scenario = scenario.HotItem
	}
	return c
}

func baselineSelling(design, summary string) contender {
	return selling(design, summary, contender{setup: setup{design: design}})
}

func (c contender) isOtherBuild() bool { return strings.HasPrefix(c.name, "other-") }

// Contenders describes the contenders, one to a line.
func Contenders() string {
	var text strings.Builder
	for _, c := range contenders {
		fmt.Fprintf(&text, "  %-20s%s\n", c.name, c.summary)
	}
	return text.String()
}

// chooseContenders returns the named contenders, or all of them if none is named. With another
// build, each brings its rival.
func chooseContenders(names []string, otherBuild string) ([]contender, error) {
	wanted := map[string]bool{}
	var known []string
	for _, c := range contenders {
		known = append(known, c.name)
		if len(names) == 0 || slices.Contains(names, c.name) {
			wanted[c.name], wanted[c.rival] = true, true
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no contender %q: choose from %s", name, strings.Join(known, ", "))
		}
	}

	var chosen []contender
	for _, c := range contenders {
		switch {
		case !wanted[c.name]:
		case !c.isOtherBuild():
			chosen = append(chosen, c)
		case otherBuild != "":
			c.setup.binary = otherBuild
			chosen = append(chosen, c)
		case slices.Contains(names, c.name):
			return nil, fmt.Errorf("%s needs --against", c.name)
		}
	}
	if otherBuild != "" && !slices.ContainsFunc(chosen, contender.isOtherBuild) {
		return nil, errors.New("--only leaves nothing to hold against the other build: add async or sync")
	}
	return chosen, nil
}
