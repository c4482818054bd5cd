package bench

import (
	"fmt"
	"slices"
	"strings"

	"till/bench/internal/baseline"
	"till/bench/internal/scenario"
)

// A contender is one server under one kind of load.
type contender struct {
	name, summary string
	design        string // Of a baseline. Empty for till.
	durability    string
	serveArgs     []string
	scenario      scenario.Scenario
	counts        scenario.Outcome
	unit          string
}

var contenders = []contender{
	tillSelling("async", "till, answering once Redis has decided", "async"),
	tillSelling("sync", "till, answering once Postgres has committed", "sync"),
	tillSelling("unbatched", "till, async, with a script call for each order", "async", "--max-batch=1"),
	baselineSelling(baseline.LuaInsert, "a Lua call, then an INSERT, for each order"),
	baselineSelling(baseline.ConditionalUpdate, "one conditional UPDATE statement for each order"),
	baselineSelling(baseline.RowLock, "SELECT ... FOR UPDATE on wallet and item"),
	{
		name: "refusals", summary: "till, refusing orders for an item that is sold out",
		durability: "async", scenario: scenario.Refusals, counts: scenario.Refused, unit: "refusals",
	}, {
		name: "ceiling", summary: "a constant answer to an order",
		design: baseline.Ceiling, scenario: scenario.HotItem, counts: scenario.Accepted, unit: "answers",
	}, {
		name: "item-list", summary: "till, serving the item list from memory",
		durability: "async", scenario: scenario.ItemList, counts: scenario.Read, unit: "reads",
	}, {
		name: "read-ceiling", summary: "a constant answer to a read",
		design: baseline.Ceiling, scenario: scenario.ItemList, counts: scenario.Read, unit: "answers",
	},
}

func tillSelling(name, summary, durability string, serveArgs ...string) contender {
	return contender{
		name: name, summary: summary, durability: durability, serveArgs: serveArgs,
		scenario: scenario.HotItem, counts: scenario.Accepted, unit: "orders",
	}
}

func baselineSelling(design, summary string) contender {
	return contender{name: design, summary: summary, design: design, scenario: scenario.HotItem, counts: scenario.Accepted, unit: "orders"}
}

// ratios are the pairs of contenders whose rates a comparison divides.
var ratios = []struct{ of, to string }{
	{"async", baseline.RowLock},
	{"sync", baseline.RowLock},
	{"async", baseline.ConditionalUpdate},
	{"sync", baseline.ConditionalUpdate},
	{"async", baseline.LuaInsert},
	{"sync", baseline.LuaInsert},
	{"refusals", "ceiling"},
	{"item-list", "read-ceiling"},
}

// Contenders describes the contenders, one to a line.
func Contenders() string {
	var text strings.Builder
	for _, c := range contenders {
		fmt.Fprintf(&text, "  %-20s%s\n", c.name, c.summary)
	}
	return text.String()
}

// chooseContenders returns the named contenders, or all of them if none is named.
func chooseContenders(names []string) ([]contender, error) {
	var known []string
	var chosen []contender
	for _, c := range contenders {
		known = append(known, c.name)
		if len(names) == 0 || slices.Contains(names, c.name) {
			chosen = append(chosen, c)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no contender %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}
