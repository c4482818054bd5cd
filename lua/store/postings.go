package store

import (
	"till/shop/account"
	"till/shop/post"
)

// These functions write the accounts that a plan reads and changes, in the terms that Redis keeps.

func (w *planWriter) isOwn(name account.Name) bool {
	return name.Customer != "" && name.Customer == w.owner
}

func (w *planWriter) ownOrShops(name account.Name) {
	if w.isOwn(name) {
		name.Customer = ""
	}
	w.account(name)
}

// sum writes an account, with any other that counts with it. Unless Redis keeps just that, it is a list of terms.
func (w *planWriter) sum(name account.Name, plus *account.Name) {
	if isKept(name) && plus == nil {
		w.ownOrShops(name)
		return
	}
	var all []term
	add := func(t term) { all = append(all, t) }
	if terms(name, add); plus != nil {
		terms(*plus, add)
	}
	w.list(2 * len(all))
	for _, t := range all {
		w.account(t.Name)
		w.number(t.sign)
	}
}

func (w *planWriter) postings(postings []post.Posting) {
	w.kept = appendKept(w.kept[:0], postings)
	w.list(3 * len(w.kept))
	for i := range w.kept {
		if name := w.kept[i].Account; name.Kind.Use() == account.Ranking {
			w.number(int64(name.Day)).text(name.Subject)
		} else {
			w.flag(w.isOwn(name))
			w.ownOrShops(name)
		}
		w.number(w.kept[i].Amount)
	}
}

func (w *planWriter) fills(fills []post.Fill) {
	w.list(6 * len(fills))
	for _, fill := range fills {
		var names []account.Name
		add := func(name account.Name) { names = append(names, name) }
		if receivers(fill.Account, add); fill.Also != nil {
			receivers(*fill.Also, add)
		}
		w.flag(w.isOwn(fill.Account))
		w.sum(fill.Account, fill.Plus)
		w.list(len(names))
		for _, name := range names {
			w.ownOrShops(name)
		}
		w.number(fill.Target).limit(fill.Least).limit(fill.Most)
	}
}
