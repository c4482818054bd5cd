package post

import (
	"maps"

	"till/shop"
	"till/shop/account"
)

// These are what lua/view/waitlists.lua does.

// AllDue stands, in the changes to an outlook, for every account of that kind that is not zero.
var AllDue = account.Due.Of("")

func awaited(stock string) account.Name {
	sku, _ := shop.Unpair(stock)
	return account.Awaited.Of(sku)
}

// isOwed reports whether the last look keeps some units of a stock from an order that does not wait.
// What that order gives back itself is no help to it, since those who wait come first.
func (s *State) isOwed(stock string, units int64) bool {
	demand := s.Accounts[account.Demand.Of(stock)]
	return demand == account.Owed ||
		demand == account.Wanted && s.Accounts[account.Available.Of(stock)]-s.Accounts[account.Kept.Of(stock)] < units
}

// watch returns what is available of those of a choice's stocks that orders wait for, before it is taken.
func (s *State) watch(choice *Choice) (before map[string]int64) {
	for _, stock := range choice.Wakes {
		if s.Accounts[awaited(stock)] > 0 {
			if before == nil {
				before = map[string]int64{}
			}
			before[stock] = s.Accounts[account.Available.Of(stock)]
		}
	}
	return before
}

// wake makes the waitlists due to which a choice may have made a difference.
func (s *State) wake(choice *Choice, before map[string]int64) {
	if choice.StirsAll {
		s.foresee(map[account.Name]int64{AllDue: s.Head.Seq + 1})
		s.Unsettled = true
	}
	for _, stock := range choice.Wakes {
		had, wasAwaited := before[stock]
		has := s.Accounts[account.Available.Of(stock)]
		if wasAwaited && has > had {
			s.foresee(map[account.Name]int64{account.Gained.Of(stock): int64(s.decision.At)})
		}
		isChanged := wasAwaited && (has != had || s.Accounts[account.Demand.Of(stock)] == account.Owed)
		if isChanged || choice.Stirs && (wasAwaited || s.Accounts[awaited(stock)] > 0) {
			s.foresee(map[account.Name]int64{account.Due.Of(awaited(stock).Subject): s.Head.Seq + 1})
			s.Unsettled = true
		}
	}
}

// foresee sets accounts of the outlook.
func (s *State) foresee(values map[account.Name]int64) {
	if values != nil && s.outlook == nil {
		s.outlook = map[account.Name]int64{}
	}
	maps.Copy(s.outlook, values)
	maps.Copy(s.Accounts, values)
}
