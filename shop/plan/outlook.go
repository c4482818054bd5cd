package plan

import (
	"cmp"

	"till/shop"
	"till/shop/account"
)

// outlook returns the accounts of that use which a look's last pass leaves other than it found them.
func (u *upkeep) outlook(lists []*waitlist, last *pass) map[account.Name]int64 {
	outlook, wanted := map[account.Name]int64{}, map[*stock]bool{}
	for _, list := range lists {
		outlook[account.Wants.Of(list.name)], outlook[account.Served.Of(list.name)] = int64(len(list.wants)), list.served
		for _, w := range list.wants {
			for _, choice := range w.choices {
				for _, n := range choice.needs {
					wanted[n.stock] = wanted[n.stock] || choice.isOnSale // So keeping is not over before a sale has begun.
				}
			}
		}
	}
	for _, s := range u.stocks {
		due := account.Due.Of(s.sku)
		if !u.followed[s.sku] { // It holds nobody up, and may have waitlists that the look has not read.
			u.lookAfter(s.sku, outlook)
			continue
		}
		share, gained, next := *last.shareOf(s), s.gained, u.nextChange(s)
		if !wanted[s] || !isScarce(s.item) {
			share.kept, share.demand, gained = 0, 0, 0
		}
		if outlook[account.Kept.Of(s.name)] += share.kept; s.name != s.sku {
			outlook[account.Kept.Of(s.sku)] += share.kept
		}
		outlook[account.Demand.Of(s.name)], outlook[account.Gained.Of(s.name)] = share.demand, int64(gained)
		if u.isAwaited(s.sku) {
			outlook[due] = min(cmp.Or(outlook[due], int64(next)), int64(next))
		} else {
			outlook[due] = 0
		}
	}
	for _, sku := range u.choice.Wakes { // Its events are all of waiting orders, which stir items.
		if u.stocks[sku] == nil { // Only a barred choice has it, so it needs a look of its own.
			outlook[account.Due.Of(sku)] = u.head.Seq + 1
		}
	}
	for name, value := range outlook {
		if value == u.values[name] {
			delete(outlook, name)
		}
	}
	return outlook
}

func (u *upkeep) isAwaited(sku string) bool {
	return u.values[account.Awaited.Of(sku)]+u.choice.Amount(account.Awaited.Of(sku)) > 0
}

// lookAfter makes an item that has not been followed due, if there is work for it or it is no longer awaited.
func (u *upkeep) lookAfter(sku string, outlook map[account.Name]int64) {
	due := account.Due.Of(sku)
	if at := u.values[due]; (at > int64(u.now) || at == 0) && (u.due[sku] == account.Pending || !u.isAwaited(sku)) {
		outlook[due] = account.Pending
	}
}

// nextChange returns when time alone next makes a difference to those who wait for a stock.
func (u *upkeep) nextChange(s *stock) shop.Instant {
	next := cmp.Or(u.due[s.sku], shop.Never)
	times := []shop.Instant{s.item.Start(), s.item.End()}
	if s.item.EndsAt != nil {
		times = append(times, s.item.End()-keepingEndsEarly)
	}
	if s.kept > 0 {
		times = append(times, s.keepsUntil())
	}
	for _, at := range times {
		if at > u.now {
			next = min(next, at)
		}
	}
	return next
}
