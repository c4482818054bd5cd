package plan

import (
	"cmp"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// A step takes no more requests once it has this many. A request's weight cannot foresee its parts.
const (
	postingsPerStep = 8192
	topicsPerStep   = 1024
)

// A plan is what a rule returns: what to post, and how to read the verdict.
type plan struct {
	post.Plan
	// customer is whom it is about, unless it is for Anyone.
	customer string
	// waitlist is set if the order may join one, and drawn unless it would go to the back.
	waitlist string
	drawn    ranker
	// unasked means that its events are the clock's doing.
	unasked bool
	// unchanged is the answer if the choice that is taken makes no event.
	unchanged Outcome
	// amend may change the answer to any verdict that is no question.
	amend func(*Outcome, *post.Verdict)
}

// oneOf returns the plan that takes the first of some choices that holds.
func oneOf(choices ...*post.Choice) *plan {
	p := &plan{Plan: post.Plan{Choices: choices}}
	for i := 0; i < len(choices) && p.Reads == nil; i++ {
		p.Reads = choices[i].Reads()
	}
	return p
}

func refuse(refusal shop.Refusal) *plan { return oneOf(new(post.Choice).Refuse(refusal)) }

// leave returns the plan that changes nothing, and has an answer.
func leave(answer Outcome) *plan {
	p := oneOf(&post.Choice{})
	p.unchanged = answer
	return p
}

func draftOf(e event.Event) post.Draft { return post.Draft{Event: e} }

func (p *plan) outcome(verdict *post.Verdict) Outcome {
	outcome := p.unchanged
	switch {
	case verdict.Ask != "":
		return Outcome{Ask: verdict.Ask, Order: verdict.Hold}
	case verdict.Choice == 0:
		outcome = Outcome{Refusal: p.refusalOf(0, verdict)}
	case verdict.Event != nil:
		outcome = Outcome{Event: verdict.Event}
	}
	if p.amend != nil {
		p.amend(&outcome, verdict)
	}
	return outcome
}

func (p *plan) refusalOf(choice int, verdict *post.Verdict) *shop.Refusal {
	return &p.Choices[choice].Bounds[verdict.Broken[choice]].Refusal
}

// A planner plans one batch. Rules read definitions only through it, so that it knows what they assume.
type planner struct {
	post.Batch
	epoch     int64
	plans     []*plan // One for each request.
	defined   func(shop.Topic) known
	newSecret func() shop.Bytes
	assumed   map[shop.Topic]known
	// edited has the topics that earlier requests may change. One that reads any must wait for the next step.
	edited   map[shop.Topic]bool
	stop     bool
	postings int
	// shared has the plans that a crowd can share, by their actor and terms.
	shared map[string]*plan
	terms  values
	actor  shop.Actor
}

// add plans one more request, and reports whether the batch can have it.
func (p *planner) add(request *Request) bool {
	p.actor = request.Actor
	made := p.planIfAllowed(request.Command)
	if p.stop {
		return false
	}
	if made.Writes = request.Command.Describe().Writes; !made.unasked {
		made.Actor = request.Actor
	}
	posted := p.append(made)
	if !made.unasked {
		posted.Key = request.Key
	}
	if command, ok := request.Command.(OrderCommand); ok {
		posted.Buyer.ID = command.Target().ID
	}
	if command, ok := request.Command.(interface{ identify(*plan, *post.Buyer) }); ok {
		command.identify(made, &posted.Buyer)
	}
	p.stop = made.Erasure != nil || p.postings >= postingsPerStep || len(p.Assumed) >= topicsPerStep
	return true
}

func (p *planner) append(made *plan) *post.Request {
	for _, choice := range made.Choices {
		p.postings += len(choice.Postings)
		for i := range choice.Drafts {
			for topic := range choice.Drafts[i].Defines {
				p.edited[topic] = true
			}
		}
	}
	p.plans = append(p.plans, made)
	p.Requests = append(p.Requests, post.Request{Plan: &made.Plan, Buyer: post.Buyer{Customer: made.customer}})
	return &p.Requests[len(p.Requests)-1]
}

// share returns the plan that the same actor's earlier request with the same terms has, or else a new one.
func (p *planner) share(terms func(values) values, makePlan func() *plan) *plan {
	p.terms = terms(append(p.terms[:0], p.actor[:]...))
	made := p.shared[string(p.terms)]
	if made == nil || len(p.edited) > 0 {
		made = makePlan()
		p.shared[string(p.terms)] = made
	}
	return made
}

// definition returns a topic's, or nil. The plan assumes that, so a topic that this server has never heard
// of is simply taken to have none.
func (p *planner) definition(topic shop.Topic) any {
	p.stop = p.stop || p.edited[topic]
	defined, isAssumed := p.assumed[topic]
	if !isAssumed {
		defined = p.defined(topic)
		p.assumed[topic] = defined
		p.Assumed = append(p.Assumed, post.Assumption{
			Topic: topic, Version: defined.Version, Request: len(p.Requests), Checked: p.Edition != "" && defined.edition == p.Edition,
		})
	}
	return defined.Value
}

// goodUntil ends the time for which the batch is good at each of some moments that is yet to come.
func (p *planner) goodUntil(moments ...*shop.Instant) {
	for _, moment := range moments {
		if moment != nil && *moment > p.Now {
			p.Until = min(p.Until, *moment)
		}
	}
}

func (p *planner) item(sku string) *shop.Definition {
	item, _ := p.definition(shop.ItemTopic.Of(sku)).(*shop.Definition)
	if item != nil {
		p.goodUntil(item.LineOpensAt, item.StartsAt, item.EndsAt)
	}
	return item
}

// itemOrNone is a shop.Lookup.
func (p *planner) itemOrNone(sku string) *shop.Definition {
	return cmp.Or(p.item(sku), &shop.Definition{})
}

func (p *planner) earnRate() int64 {
	rate, _ := p.definition(shop.Earning).(*int64)
	return *cmp.Or(rate, new(int64))
}
