package shop

import "fmt"

// A Counter names one number that events add to. Tallies, both stores, a rebuild and the audit treat
// all counters alike. Only a balance can be below zero, by the points that its customer owes.
type Counter struct {
	Family Family
	// A family uses those of these that it needs.
	Day      Day
	Customer string
	Subject  string
}

// A Family is the counters of one kind.
type Family int32

// The families.
const (
	Balances Family = iota
	Allowances
	UnitsSold
	CouponUses
	CustomerUses
	Deletions
)

// familyNames are stored, so they never change.
var familyNames = [...]string{
	Balances: "points", Allowances: "allowance", UnitsSold: "units",
	CouponUses: "uses", CustomerUses: "own_uses", Deletions: "deletions",
}

// Families lists every family.
func Families() (families []Family) {
	for family := range familyNames {
		families = append(families, Family(family))
	}
	return families
}

func (f Family) String() string { return familyNames[f] }

// BalanceOf names a customer's points.
func BalanceOf(customer string) Counter { return Counter{Family: Balances, Customer: customer} }

// AllowanceOf names the units that a customer has held or bought of a limit group.
func AllowanceOf(customer, group string) Counter {
	return Counter{Family: Allowances, Customer: customer, Subject: group}
}

// UnitsOf names the units of an item that were sold on a business day, less those refunded.
func UnitsOf(sku string, day Day) Counter { return Counter{Family: UnitsSold, Subject: sku, Day: day} }

// UsesOf names the orders that have a coupon.
func UsesOf(code string) Counter { return Counter{Family: CouponUses, Subject: code} }

// OwnUsesOf names those of them that are one customer's.
func OwnUsesOf(customer, code string) Counter {
	return Counter{Family: CustomerUses, Customer: customer, Subject: code}
}

// DeletionsOf names the times that a SKU has been deleted.
func DeletionsOf(sku string) Counter { return Counter{Family: Deletions, Subject: sku} }

// String names the counter for a person, as in: allowance of "ana" in "hats".
func (c Counter) String() string {
	name := c.Family.String() + " of "
	switch {
	case c.Customer == "":
		name += fmt.Sprintf("%q", c.Subject)
	case c.Subject == "":
		name += fmt.Sprintf("%q", c.Customer)
	default:
		name += fmt.Sprintf("%q in %q", c.Customer, c.Subject)
	}
	if c.Day != 0 {
		name += " on " + c.Day.String()
	}
	return name
}
