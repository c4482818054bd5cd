package store

import (
	"till/shop/account"
	"till/shop/post"
)

// Redis keeps no count of an item's held units, but the whole of its stock: what is available, held or sold. That stays
// the same through a checkout, so a hold and its confirmation each change one field, and not two.

func isKept(name account.Name) bool {
	if name.Kind != account.Held {
		return true
	}
	_, isPart := name.Whole()
	return !isPart
}

// A term is an account that Redis keeps, as it counts towards one that is asked for.
type term struct {
	account.Name
	sign int64
}

// terms visits those whose sum is an account.
func terms(name account.Name, visit func(term)) {
	if isKept(name) {
		visit(term{name, 1})
		return
	}
	visit(term{account.Whole.Of(name.Subject), 1})
	visit(term{account.Available.Of(name.Subject), -1})
	visit(term{account.Sold.Of(name.Subject), -1})
}

// receivers visits the accounts that Redis keeps, and that get what is added to one.
func receivers(name account.Name, visit func(account.Name)) {
	if isKept(name) {
		visit(name)
	}
	if whole, isPart := name.Whole(); isPart {
		visit(whole)
	}
}

// appendKept appends some postings as Redis takes them, without those to a whole that cancel out.
func appendKept(kept, postings []post.Posting) []post.Posting {
	const nearby = 8 // Those of one stock come together.
	for _, posting := range postings {
		receivers(posting.Account, func(name account.Name) {
			for i := len(kept) - 1; name.Kind == account.Whole && i >= max(len(kept)-nearby, 0); i-- {
				if kept[i] == (post.Posting{Account: name, Amount: -posting.Amount}) {
					kept = append(kept[:i], kept[i+1:]...)
					return
				}
			}
			kept = append(kept, post.Posting{Account: name, Amount: posting.Amount})
		})
	}
	return kept
}
