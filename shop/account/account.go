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
	Quantity int16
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
	Available      // These five are as in shop.Stock.
	Held
	HeldUnlimited
	Sold
	Turns
	Waiting   // The orders in one queue of a waitlist, or with no Quantity in all of it.
	Deletions // Of a SKU.
	Users     // The items that have a SKU as a part.
	Claims    // The orders that count against a claim.
	Units     // Of an item, sold on a day, less those refunded.
	// A day's takings by one way of paying. The points within them are counted only for external orders.
	SalesOrders
	SalesTotal
	SalesRefunded
	SalesPoints
	SalesPointsRefunded

	Kinds = iota // How many there are.
)

// A Use says what an account is for, and so where Redis keeps it.
type Use int

// The uses.
const (
	Guard   Use = iota // A plan may bound it or read it.
	Ranking            // It is a score in the day's sorted set.
	Report             // Only the ledger has it.
)

// The names are stored, so they never change.
var kinds = [Kinds]struct {
	name string
	use  Use
}{
	Balance: {"points", Guard}, Allowance: {"allowance", Guard}, OwnUses: {"own_uses", Guard}, Uses: {"uses", Guard},
	Available: {"available", Guard}, Held: {"held", Guard}, HeldUnlimited: {"held_unlimited", Guard}, Sold: {"sold", Guard},
	Turns: {"turns", Guard}, Waiting: {"waiting", Guard}, Deletions: {"deletions", Guard}, Units: {"units", Ranking},
	Users: {"users", Guard}, Claims: {"claims", Guard},
	SalesOrders: {"orders", Report}, SalesTotal: {"takings", Report}, SalesRefunded: {"refunds", Report},
	SalesPoints: {"takings in points", Report}, SalesPointsRefunded: {"refunds in points", Report},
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

// LengthOf names the number of orders in a queue.
func LengthOf(queue shop.Queue) Name {
	return Name{Kind: Waiting, Subject: queue.SKU, Quantity: int16(queue.Quantity)}
}

// LengthsOf names those of all an item's queues, by their quantity less one.
func LengthsOf(sku string) []Name {
	names := make([]Name, shop.MaxWaitQuantity)
	for i := range names {
		names[i] = LengthOf(shop.Queue{SKU: sku, Quantity: int64(i + 1)})
	}
	return names
}

// StockOf lists the accounts of an item, in the order that Stock takes their values. They go when it
// is deleted, as its Units do.
func StockOf(sku string) []Name {
	return []Name{Available.Of(sku), Held.Of(sku), HeldUnlimited.Of(sku), Sold.Of(sku), Waiting.Of(sku), Turns.Of(sku)}
}

// StockLength is how many accounts StockOf lists.
const StockLength = 6

// Stock returns the stock with the values of those accounts.
func Stock(values []int64) shop.Stock {
	return shop.Stock{Available: values[0], Held: values[1], HeldUnlimited: values[2], Sold: values[3], Waiting: values[4], Turns: values[5]}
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
	if n.Quantity != 0 {
		name += fmt.Sprint(" × ", n.Quantity)
	}
	if n.Day != 0 {
		name += " on " + n.Day.String()
	}
	return name
}
