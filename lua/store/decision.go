package store

import (
	"errors"

	"till/shop"
	"till/shop/post"
)

// questions has the verdicts of view/step.lua, by their codes negated.
var questions = [...]post.Question{"", post.ForKey, post.ForOrder, post.ForCustomer, post.ForHold, post.Later, post.ForRoom}

var errNoSuchRequest = unreadable(errors.New("a decision names a request that it lacks"))

// readDecision reads what decide.lua packs, and returns what follows it.
func readDecision(packed string) (d post.Decision, rest string, err error) {
	r := newReader(packed)
	d.Stamp = post.Stamp{At: r.instant(), Day: shop.Day(r.number()), Period: r.number()}
	d.Verdicts = make([]post.Verdict, r.array())
	for i := range d.Verdicts {
		if code := int(r.number()); code > 0 {
			d.Verdicts[i].Choice = code
		} else if -code < len(questions) {
			d.Verdicts[i].Ask = questions[-code]
		}
	}
	verdict := func() *post.Verdict {
		if place := r.number(); place >= 1 && place <= int64(len(d.Verdicts)) {
			return &d.Verdicts[place-1]
		}
		r.fail(errNoSuchRequest)
		return &post.Verdict{}
	}
	for range r.array() / 2 {
		v := verdict()
		v.Values = append(v.Values, r.number())
	}
	var orders orderReader
	shown := func() *shop.Order {
		hold, err := orders.hold(r.text())
		r.fail(err)
		return hold.Order
	}
	for range r.array() / 2 {
		v := verdict()
		v.Hold = shown()
	}
	for range r.array() / 2 {
		d.Expiries = append(d.Expiries, post.Expiry{Before: int(r.number()) - 1, Hold: shown()})
	}
	return d, r.rest(), r.err
}

// readRequests undoes callWriter.requests, as far as the events need: the plans have only their drafts.
func readRequests(packed string) ([]post.Request, error) {
	var columns map[string]string
	if err := unpack(packed, &columns); err != nil {
		return nil, err
	}
	plans, err := readDrafts(columns["drafts"])
	if err != nil {
		return nil, err
	}
	requests := make([]post.Request, newReader(columns["picks"]).array())
	column := func(name string, read func(*reader, *post.Request)) {
		r := newReader(columns[name])
		for i := range min(r.array(), len(requests)) {
			read(r, &requests[i])
		}
		err = errors.Join(err, r.err)
	}
	column("picks", func(r *reader, into *post.Request) {
		if place := r.number(); place >= 1 && place <= int64(len(plans)) {
			into.Plan = plans[place-1]
		} else {
			r.fail(errNoSuchRequest)
		}
	})
	column("digests", func(r *reader, into *post.Request) { into.Key.Digest = r.id() })
	column("fingerprints", func(r *reader, into *post.Request) { into.Key.Fingerprint = r.number() })
	column("ids", func(r *reader, into *post.Request) { into.Buyer.ID = r.id() })
	column("customers", func(r *reader, into *post.Request) { into.Buyer.Customer = r.text() })
	column("references", func(r *reader, into *post.Request) { into.Buyer.Reference = r.text() })
	column("payments", func(r *reader, into *post.Request) { into.Buyer.PaymentReference = r.text() })
	if columns["ranks"] != "" {
		column("ranks", func(r *reader, into *post.Request) { into.Buyer.Rank = r.number() })
		column("entries", func(r *reader, into *post.Request) { into.Buyer.Entry = shop.Bytes(r.text()) })
	}
	return requests, err
}

func readDrafts(packed string) (plans []*post.Plan, err error) {
	r := newReader(packed)
	for len(r.b) > 0 {
		plan := &post.Plan{Actor: r.id()}
		for range r.array() {
			choice := &post.Choice{Drafts: make([]post.Draft, r.array())}
			for i := range choice.Drafts {
				r.value(&choice.Drafts[i])
			}
			if rate := r.number(); rate >= 0 {
				choice.EarnRate = &rate
			}
			plan.Choices = append(plan.Choices, choice)
		}
		plans = append(plans, plan)
	}
	return plans, r.err
}
