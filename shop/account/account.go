// Package account names the whole numbers that events add to. Plans, both stores, a rebuild, an
// erasure and the audit treat all accounts alike, and go by what this page says of each kind.
package account

import (
	"fmt"

	"till/shop"
)

// A Name is one account of a shop. A kind uses those of the other fields that it needs.
type Name struct {
	Kind     Kind
	Day      shop.Day
	Customer string
	Subject  string
}

// A Kind is the accounts that mean one thing. Only a Balance goes below zero, by what is owed.
type Kind int16

// The kinds.
const (
	Balance   Kind = iota
	Allowance      // The units of a limit group that a customer has held or bought.
	OwnUses        // Of a coupon, by one customer.
	Uses           // Of a coupon.
	Available      // These six are as in shop.Stock.
	Held
	HeldUnlimited
	Sold
	Turns
	Waiting
	Awaited   // The waiting orders that need an item in any choice, as a part too.
	AwaitedIn // Those of them that are in one waitlist.
	Length    // Of a waitlist.
	ListTurns // Given in a waitlist.
	Wanting   // The orders of a waitlist that have one want.
	Entries   // Of a draw, by its commitment.
	Deletions // Of a SKU.
	Users     // The items that have a SKU as a part.
	Claims    // The orders that count against a claim.
	Whole     // What an item has available, held and sold. No event names it: Redis keeps it in place of Held.
	Stocked   // The times that a location's stock has been given units, other than by a refill.
	Units     // Of an item, sold on a day, less those refunded.
	// An item's sales on a day, and the refunds made on it. Those of a total are under no SKU.
	ItemUnits
	ItemTotal
	ItemUnitsRefunded
	ItemRefunded
	// A day's takings by one way of paying. The points within them are counted only for external orders.
	SalesOrders
	SalesTotal
	SalesRefunded
	SalesPoints
	SalesPointsRefunded

	// The outlook. A stock's:
	Kept   // Its free units that are kept for waiting orders.
	Demand // Wanted, Owed or nothing.
	Gained // When it last gained units, or else was first waited for.
	// A waitlist's:
	Served // The seq of its last turn.
	Wants  // How many different ones it has.
	// An item's, while it is awaited:
	Due // When its waitlists need a look. A seq is a time long past, and Pending is a value too.

	// From here on, those from Units to SalesPointsRefunded come again, for one location.
	firstLocal

	Kinds = firstLocal + SalesPointsRefunded - Units + 1 // How many there are.
)

// The values of a Demand.
const (
	Wanted = iota + 1 // A choice that is on sale needs the stock.
	Owed              // A waiting order could use its free units, but for max_held or a pause.
)

// Pending is the value of Due while there are turns to give or waits to end, and the rest of the outlook is right.
const Pending = -1

// A Use says what an account is for, and so where Redis keeps it.
type Use int

// The uses.
const (
	Guard   Use = iota // A plan may bound it or read it.
	Ranking            // It is a score in the day's sorted set.
	Report             // Only the ledger has it.
	// No event gives an outlook. It is what the last look at the waitlists found, and only the store that
	// decides has it. A store that takes over begins with none, and a look.
	Outlook
)

// The names are stored, so they never change.
var kinds = [Kinds]struct {
	name string
	use  Use
}{
	Balance: {"points", Guard}, Allowance: {"allowance", Guard}, OwnUses: {"own_uses", Guard}, Uses: {"uses", Guard},
	Available: {"available", Guard}, Held: {"held", Guard}, HeldUnlimited: {"held_unlimited", Guard}, Sold: {"sold", Guard},
	Turns: {"turns", Guard}, Waiting: {"waiting", Guard}, Deletions: {"deletions", Guard}, Units: {"units", Ranking},
	Users: {"users", Guard}, Claims: {"claims", Guard}, Whole: {"whole stock", Guard},
	Awaited: {"awaited", Guard}, AwaitedIn: {"awaited_in", Guard}, Length: {"length", Guard}, Wanting: {"wanting", Guard},
	Stocked: {"stockings", Report}, ItemUnits: {"units sold", Report}, ItemTotal: {"sales", Report},
	ItemUnitsRefunded: {"units refunded", Report}, ItemRefunded: {"sales refunded", Report},
	ListTurns: {"turns in the waitlist", Report}, Entries: {"entries", Report},
	Kept: {"kept", Outlook}, Demand: {"demand", Outlook}, Gained: {"gained", Outlook}, Served: {"served", Outlook},
	Wants: {"wants", Outlook}, Due: {"due", Outlook},
	SalesOrders: {"orders", Report}, SalesTotal: {"takings", Report}, SalesRefunded: {"refunds", Report},
	SalesPoints: {"takings in points", Report}, SalesPointsRefunded: {"refunds in points", Report},
}

func init() {
	for kind := Units; kind <= SalesPointsRefunded; kind++ {
		kinds[kind.Local()].name, kinds[kind.Local()].use = "local "+kind.String(), Report
	}
}

// Local returns the kind that counts the same for one location.
func (k Kind) Local() Kind { return k - Units + firstLocal }

// At returns the account that counts the same for one location.
func (n Name) At(location string) Name {
	n.Kind, n.Subject = n.Kind.Local(), shop.Pair(location, n.Subject)
	return n
}

// KindNamed undoes String.
func KindNamed(name string) (Kind, bool) {
	for kind := range kinds {
		if kinds[kind].name == name {
			return Kind(kind), true
		}
	}
	return 0, false
}

func (k Kind) String() string { return kinds[k].name }

// Use returns what the kind is for.
func (k Kind) Use() Use { return kinds[k].use }

// Of names an account of the shop's own.
func (k Kind) Of(subject string) Name { return Name{Kind: k, Subject: subject} }

// For names a customer's account, which goes when they are erased.
func (k Kind) For(customer, subject string) Name {
	return Name{Kind: k, Customer: customer, Subject: subject}
}

// On names an account of one business day.
func (k Kind) On(day shop.Day, subject string) Name { return Name{Kind: k, Day: day, Subject: subject} }

// BalanceOf names a customer's points.
func BalanceOf(customer string) Name { return Balance.For(customer, "") }

// Listed has the kinds whose accounts a store can find by the item that their subject begins with.
var Listed = [...]Kind{AwaitedIn, Gained}

// IsListed reports whether the kind is one of those.
func (k Kind) IsListed() bool { return k == Listed[0] || k == Listed[1] }

// OfBoth names an account whose subject is a pair of names.
func (k Kind) OfBoth(first, second string) Name { return k.Of(shop.Pair(first, second)) }

// StockOf lists the accounts of a stock, with its item's of orders, in the order that Stock takes their values.
// They go when the item is deleted, as its Units do.
func StockOf(stock string) []Name {
	sku, _ := shop.Unpair(stock)
	return []Name{Available.Of(stock), Held.Of(stock), HeldUnlimited.Of(stock), Sold.Of(stock), Waiting.Of(sku), Turns.Of(sku), Kept.Of(stock)}
}

// StockLength is how many accounts StockOf lists.
const StockLength = 7

// Stock returns the stock with the values of those accounts.
func Stock(values []int64) shop.Stock {
	return shop.Stock{
		Available: values[0], Held: values[1], HeldUnlimited: values[2], Sold: values[3], Waiting: values[4], Turns: values[5], Kept: values[6],
	}
}

// Whole returns the account that this one is a part of, if it is. A location's stock has none, since a million
// of those would take twice the memory.
func (n Name) Whole() (whole Name, isPart bool) {
	if n.Kind == Available || n.Kind == Held || n.Kind == Sold {
		_, location := shop.Unpair(n.Subject)
		isPart = location == ""
	}
	return Whole.Of(n.Subject), isPart
}

// IsBulk reports whether a crowd makes millions of accounts like this one.
func (n Name) IsBulk() bool { return n.Customer != "" || n.Kind == Claims }

// String names the account for a person, as in: allowance of "ana" in "hats".
func (n Name) String() string {
	name := n.Kind.String() + " of "
	switch {
	case n.Customer == "":
		name += fmt.Sprintf("%q", n.Subject)
	case n.Subject == "":
		name += fmt.Sprintf("%q", n.Customer)
	default:
		name += fmt.Sprintf("%q in %q", n.Customer, n.Subject)
	}
	if n.Day != 0 {
		name += " on " + n.Day.String()
	}
	return name
}
