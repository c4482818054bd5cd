package plan

import (
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// EraseCustomer makes a customer a stranger: it empties their accounts, and names the alias that the
// ledger then puts in place of their id.
type EraseCustomer struct {
	Customer string
	Alias    string
	Forfeit  bool
	Expect   *int64
	// Read must have been made under the shop's lock, or since Redis barred the customer.
	Read *post.CustomerRead
}

// Describe is part of Command.
func (*EraseCustomer) Describe() Description {
	return Description{Weight: 2, Writes: true, NeedsKey: true}
}

// values has too little of the id to test a guess against, since the fingerprint outlives the erasure.
func (c *EraseCustomer) values(v values) values {
	hint := shop.DigestOf(c.Customer)
	return v.text("erase").text(string(hint[:2])).flag(c.Forfeit).optional(c.Expect)
}

func (c *EraseCustomer) plan(p *planner) *plan {
	p.stop = len(p.Requests) > p.Upkeep               // An earlier request could outdate what was read.
	p.HoldsPaused = p.HoldsPaused || p.LookedAt != "" // They would expire after it, and its event must be the last.
	made := &plan{}
	if c.Read != nil {
		made = c.planFor(c.Read)
	}
	made.customer, made.Erasure = c.Customer, &post.Erasure{Alias: c.Alias, Read: c.Read}
	return made
}

func (c *EraseCustomer) planFor(known *post.CustomerRead) *plan {
	balance := account.BalanceOf(c.Customer)
	expecting := func(drafts ...post.Draft) *post.Choice {
		choice := post.Choose(drafts...)
		expectPoints(choice, c.Customer, c.Expect)
		return choice
	}
	erasing := func(first ...post.Draft) *post.Choice {
		erasure := &event.Erasure{Alias: c.Alias, FirstSeq: known.FirstSeq, Customer: c.Customer}
		choice := expecting(append(first, draftOf(event.Event{Type: event.CustomerErased, Erasure: erasure}))...)
		for _, name := range append([]account.Name{balance}, known.Accounts...) {
			choice.Fills = append(choice.Fills, post.SetTo(name, 0))
		}
		return choice
	}
	switch {
	case known.FirstSeq == 0:
		return oneOf(expecting())
	case known.OpenOrders > 0:
		return oneOf(expecting().Refuse(shop.Refusal{Code: shop.InUse, Cause: shop.HasOpenOrders}))
	}
	plain := erasing()
	plain.Keep(-post.None, 0, shop.Refusal{Code: shop.InUse, Cause: shop.HasPoints}, balance)
	if !c.Forfeit {
		plain.Keep(0, post.None, shop.Refusal{Code: shop.InUse, Cause: shop.OwesPoints}, balance)
		return oneOf(plain)
	}
	forfeit := post.Draft{Event: event.Event{Type: event.PointsAdjusted, Balance: &shop.Balance{Customer: c.Customer}}, Filled: true}
	return oneOf(plain, erasing(forfeit))
}
