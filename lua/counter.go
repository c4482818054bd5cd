package lua

import (
	"strings"

	"till/shop"
)

// fieldOf names a counter in the counters hash, as view/counters.lua does. Units sold are not there.
func fieldOf(counter shop.Counter) string {
	if counter.Family == shop.Balances {
		return counter.Customer
	}
	return counter.Family.String() + "\x00" + counter.Customer + "\x00" + counter.Subject
}

// counterAt undoes fieldOf.
func counterAt(field string) shop.Counter {
	for _, family := range shop.Families() {
		if names, found := strings.CutPrefix(field, family.String()+"\x00"); found {
			customer, subject, _ := strings.Cut(names, "\x00")
			return shop.Counter{Family: family, Customer: customer, Subject: subject}
		}
	}
	return shop.BalanceOf(field)
}
