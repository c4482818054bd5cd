package post

import (
	"math"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A Choice is one way to answer a request: bounds that must all hold, and all that then changes.
type Choice struct {
	Bounds []Bound
	// Drafts become its events. The postings, the wakes and the orders that open or leave follow from them.
	Drafts   []Draft
	Postings []Posting
	// Fills come after the postings, and their amounts are reported with the verdict.
	Fills []Fill
	// Wakes lists the stocks that it may change. If orders wait for one, their waitlists are due a look when it
	// gains or loses units or is Owed, or in any case if the choice Stirs them.
	Wakes []string
	Stirs bool
	// StirsAll makes every waitlist due a look.
	StirsAll bool
	// EarnRate sets the shop's.
	EarnRate *int64
	// Outlook gives accounts of that use their values. A choice that has one makes an entry, even if it is empty.
	Outlook map[account.Name]int64

	// sums has the first so many postings by account, once they are too many to search.
	sums   map[account.Name]int64
	summed int
}

// A Posting adds to an account. One of units with no Day is for today.
type Posting struct {
	Account account.Name
	Amount  int64
}

// A Fill is a posting that clamps, and never refuses: it adds what brings an account to a target, but
// no less than Least and no more than Most.
type Fill struct {
	Account             account.Name
	Plus                *account.Name // Counts towards the target too.
	Also                *account.Name // Gets the same amount.
	Target, Least, Most int64
}

// None is no bound on a number: below it as -None, or above.
const None = math.MaxInt64

// SetTo returns the fill that brings an account to a value, whatever it has.
func SetTo(name account.Name, value int64) Fill {
	return Fill{Account: name, Target: value, Least: -None, Most: None}
}

// A Test is a kind of bound.
type Test int

// The tests.
const (
	// Within: before the choice, the account and its Plus are together from Least to Most.
	Within Test = iota + 1
	// NotOwed: the waitlists let an order take Least units of the stock whose Available is the account. If it seems
	// so, but a look is due, the step stops before the request.
	NotOwed
	// NotWaiting: the request's waiter is not in the waitlist yet.
	NotWaiting
	// Never holds. It is a refusal that was made in Go, and so ranks among the others.
	Never
)

// A Bound is a condition, with the refusal to give if it is broken.
type Bound struct {
	Test        Test
	Account     account.Name
	Plus        *account.Name
	Least, Most int64
	Refusal     shop.Refusal
}

// Choose returns the choice that makes some events.
func Choose(drafts ...Draft) *Choice {
	const postingsOfALine = 4
	postings := 2
	for i := range drafts {
		if order := drafts[i].Order; order != nil {
			postings += postingsOfALine * order.StockCount()
		}
	}
	c := &Choice{Drafts: drafts, Postings: make([]Posting, 0, postings)}
	for i := range drafts {
		c.follow(&drafts[i])
	}
	return c
}

// Add adds an event to the choice.
func (c *Choice) Add(draft Draft) {
	c.Drafts = append(c.Drafts, draft)
	c.follow(&c.Drafts[len(c.Drafts)-1])
}

// follow adds what follows from an event.
func (c *Choice) follow(draft *Draft) {
	draft.Change(c.post)
	switch order := draft.Order; {
	case draft.Item != nil:
		c.Wakes, c.Stirs = append(c.Wakes, draft.Item.StockName()), draft.Type != event.StockAdjusted
	case order == nil:
	case draft.Was == shop.Waiting:
		c.Stir(order)
	case draft.Type == event.OrderRefunded, draft.Was.IsOpen() && draft.Was != order.Status:
		c.Wakes = slices.Grow(c.Wakes, order.StockCount())
		for i := range order.Lines {
			for taken := range order.Lines[i].Stocks() {
				if draft.Type == event.OrderRefunded {
					c.Wakes = append(c.Wakes, taken.Into(order.LastRefund().Location))
				} else {
					c.Wakes = append(c.Wakes, taken.From(order.Location))
				}
			}
		}
	}
	if draft.earns() { // Earning stops at the balance's limit.
		earned := shop.EarnedOn(draft.Order.Due(), draft.Order.EarnRate)
		c.Fills = append(c.Fills, Fill{Account: account.BalanceOf(draft.Order.Customer), Target: shop.MaxBalance, Most: earned})
	}
}

// Stir makes the waitlist of an order that joins or leaves due a look.
func (c *Choice) Stir(order *shop.Order) {
	c.Wakes, c.Stirs = append(c.Wakes, order.Awaits()...), true
}

func (c *Choice) post(name account.Name, amount int64) {
	if name.Kind.Use() != account.Report {
		c.Postings = append(c.Postings, Posting{name, amount})
	}
}

// Amount returns what the postings add to an account.
func (c *Choice) Amount(name account.Name) (amount int64) {
	const few = 64
	if unsummed := c.Postings[c.summed:]; len(unsummed) > few {
		if c.sums == nil {
			c.sums = make(map[account.Name]int64, len(unsummed))
		}
		for _, posting := range unsummed {
			c.sums[posting.Account] += posting.Amount
		}
		c.summed = len(c.Postings)
	}
	for i := c.summed; i < len(c.Postings); i++ {
		if c.Postings[i].Account == name {
			amount += c.Postings[i].Amount
		}
	}
	return amount + c.sums[name]
}

// Keep bounds what the postings leave in an account, or in the sum of two.
func (c *Choice) Keep(least, most int64, refusal shop.Refusal, name account.Name, plus ...account.Name) {
	bound, amount := Bound{Test: Within, Account: name, Least: least, Most: most, Refusal: refusal}, c.Amount(name)
	if len(plus) > 0 {
		bound.Plus, amount = &plus[0], amount+c.Amount(plus[0])
	}
	if least != -None {
		bound.Least -= amount
	}
	if most != None {
		bound.Most -= amount
	}
	c.Bounds = append(c.Bounds, bound)
}

// Refuse makes the choice fail, unless one of its bounds so far does.
func (c *Choice) Refuse(refusal shop.Refusal) *Choice {
	c.Bounds = append(c.Bounds, Bound{Test: Never, Refusal: refusal})
	return c
}

// CanPass reports whether the choice has no refusal of Go's own.
func (c *Choice) CanPass() bool {
	for i := range c.Bounds {
		if c.Bounds[i].Test == Never {
			return false
		}
	}
	return true
}

// Carry makes the choice what a hold carries for one of its endings, so that this needs no plan of its own and
// no edit of an item can misdirect it. It uses the choice's memory again.
func (c *Choice) Carry(hold *shop.Order, ending Ending) *Choice {
	how := event.OrderConfirmed
	if ending == Release {
		how = event.OrderCancelled
	}
	*c = Choice{Drafts: c.Drafts[:0], Postings: c.Postings[:0], Wakes: c.Wakes[:0]}
	c.Add(Ended(hold, how))
	return c
}

// Deleting returns the choice that deletes an item, and empties its accounts.
func Deleting(e event.Event) *Choice {
	e.Type = event.ItemDeleted
	c := Choose(Draft{Event: e, Filled: true})
	for _, name := range e.Emptied() {
		if name.Kind.Use() == account.Guard {
			c.Fills = append(c.Fills, SetTo(name, 0))
		}
	}
	return c
}
