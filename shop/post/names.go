package post

import (
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
)

// Names are the things of a State that a batch names. Some may be there twice.
type Names struct {
	Topics   []shop.Topic
	Keys     []shop.Digest
	Orders   []uuid.UUID
	Waiters  []shop.Waiter
	Accounts []account.Name
}

// Names lists what State.Post reads for the batch, but for what earlier holds carry.
func (b *Batch) Names() (n Names) {
	for _, assumed := range b.Assumed {
		n.Topics = append(n.Topics, assumed.Topic)
	}
	accounts := map[*Plan][]account.Name{}
	for i := range b.Requests {
		request := &b.Requests[i]
		names, shared := accounts[request.Plan]
		if !shared {
			names = request.accounts()
			accounts[request.Plan] = names
		}
		for _, name := range names {
			if !shared || name.Customer == Anyone {
				n.Accounts = append(n.Accounts, request.Buyer.Own(name))
			}
		}
		n.addOwn(request)
	}
	for _, upkeep := range b.Requests[:b.Upkeep] {
		for _, choice := range upkeep.Choices {
			n.addTurns(choice)
		}
	}
	return n
}

// addTurns adds what is carried by the holds that a look makes, and a request may end in the same step.
func (n *Names) addTurns(look *Choice) {
	for i := range look.Drafts {
		if order := look.Drafts[i].Order; order != nil && slices.Contains(n.Orders, order.ID) {
			n.Accounts = append(n.Accounts, NamesCarriedBy(order)...)
		}
	}
}

func (n *Names) addOwn(request *Request) {
	if !request.Key.IsZero() {
		n.Keys = append(n.Keys, request.Key.Digest)
	}
	if request.Target != nil {
		n.Orders = append(n.Orders, request.Buyer.ID)
	}
	if request.Buyer.Waiter != (shop.Waiter{}) {
		n.Waiters = append(n.Waiters, request.Buyer.Waiter)
	}
	if request.Waiting != nil {
		n.Waiters = append(n.Waiters, request.Waiting.Waiter())
	}
}

// NamesCarriedBy lists the accounts that are read when a hold ends.
func NamesCarriedBy(order *shop.Order) []account.Name {
	if order.Status != shop.Held {
		return nil
	}
	return (&Plan{Choices: []*Choice{new(Choice).Carry(order, Confirm)}}).accounts()
}

// accounts lists all that deciding the plan may read.
func (p *Plan) accounts() (names []account.Name) {
	p.Bounded(func(name account.Name) { names = append(names, name) })
	for _, choice := range p.Choices {
		for i := range choice.Bounds {
			if bound := &choice.Bounds[i]; bound.Test == NotOwed {
				names = append(append(names, watched(bound.Account.Subject)...), account.Kept.Of(bound.Account.Subject))
			}
		}
		for _, stock := range choice.Wakes {
			names = append(names, watched(stock)...)
		}
	}
	return names
}

func watched(stock string) []account.Name {
	return []account.Name{awaited(stock), account.Available.Of(stock), account.Demand.Of(stock)}
}

// Bounded visits the accounts whose values are compared, filled or reported.
func (p *Plan) Bounded(visit func(account.Name)) {
	both := func(name account.Name, plus *account.Name) {
		if visit(name); plus != nil {
			visit(*plus)
		}
	}
	for _, name := range p.Reads {
		visit(name)
	}
	for _, choice := range p.Choices {
		for i := range choice.Bounds {
			if bound := &choice.Bounds[i]; bound.Test == Within {
				both(bound.Account, bound.Plus)
			}
		}
		for _, fill := range choice.Fills {
			if both(fill.Account, fill.Plus); fill.Also != nil {
				visit(*fill.Also)
			}
		}
	}
}
