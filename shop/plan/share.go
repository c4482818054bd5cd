package plan

import (
	"cmp"
	"slices"

	"till/shop"
	"till/shop/account"
)

// keepingEndsEarly is how long before an order's sale ends that nothing more is kept for it, so that no
// unit goes unsold for an order that cannot be served.
const keepingEndsEarly = 5 * 60 * 1000

// A share is what one pass over the waitlists has set aside of a stock.
type share struct {
	pass   int
	kept   int64
	keptIn *waitlist // The last that has had units kept.
	demand int64
	// isBarred means that only max_held stops an earlier order, so that no later one may take the stock.
	isBarred bool
}

// A pass goes through the first order of each want: waitlist by waitlist, from the one that was served longest
// ago, and in each from the front. This is the rule of who is next.
type pass struct {
	number int
	now    shop.Instant
	seen   int // Wants, in all passes so far.
}

// next returns the earliest want that can be served, and the first of its choices that can. It passes
// over one that does not please, as if max_held stopped it. With none, the stocks have their whole shares.
func (p *pass) next(lists []*waitlist, pleases func(*want, *wish) bool) (_ *waitlist, _ *want, choice int) {
	p.number++
	slices.SortFunc(lists, func(a, b *waitlist) int { return cmp.Or(cmp.Compare(a.served, b.served), cmp.Compare(a.name, b.name)) })
	for _, list := range lists {
		for _, w := range list.wants {
			p.seen++
			if choice := slices.IndexFunc(w.choices, p.canServe); choice >= 0 && pleases(w, &w.choices[choice]) {
				return list, w, choice
			}
			p.setAside(list, w)
		}
	}
	return nil, nil, 0
}

// shareOf returns a stock's in this pass.
func (p *pass) shareOf(s *stock) *share {
	if s.pass != p.number {
		s.share = share{pass: p.number}
	}
	return &s.share
}

func (p *pass) fits(w wish) bool {
	return w.isOnSale && !slices.ContainsFunc(w.needs, func(n need) bool { return n.units > n.available-p.shareOf(n.stock).kept })
}

func (p *pass) canServe(w wish) bool {
	return p.fits(w) && !slices.ContainsFunc(w.needs, func(n need) bool { return n.isBarred || n.isAboveMaxHeld() })
}

func (n need) isAboveMaxHeld() bool { return n.item.MaxHeld != nil && n.held+n.units > *n.item.MaxHeld }

// setAside notes what those behind an order that is not served must leave.
func (p *pass) setAside(list *waitlist, w *want) {
	for _, choice := range w.choices {
		demand := int64(account.Wanted)
		if p.fits(choice) {
			demand = account.Owed
		}
		for i := 0; choice.isOnSale && i < len(choice.needs); i++ {
			n := choice.needs[i]
			share := p.shareOf(n.stock)
			share.demand, share.isBarred = max(share.demand, demand), share.isBarred || demand == account.Owed && n.isAboveMaxHeld()
		}
	}
	if first := w.choices[0]; first.isOnSale && p.now < first.endsAt-keepingEndsEarly {
		for _, n := range first.needs {
			if n.keptIn != list && !n.item.Unlimited && p.now < n.keepsUntil() {
				n.kept, n.keptIn = min(n.available, n.kept+n.units), list
			}
		}
	}
}

func (s *stock) keepsUntil() shop.Instant { return s.gained.PlusSeconds(s.item.KeepsFor()) }
