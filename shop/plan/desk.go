package plan

import (
	"context"

	"till/shop"
	"till/shop/post"
)

// A Desk plans the steps of one shop on one server, and learns from each what the next needs. It takes
// one step at a time.
type Desk struct {
	Cache *Cache
	Shop  int32
	// NewSecret makes those of draws.
	NewSecret func() shop.Bytes

	// These are as the last step left them.
	head    shop.Head
	edition string
	due     post.Due
	topics  int // How many it assumed, which is about what the next will.
	// fresh has the definitions that the stores have shown since all requests were last answered, which
	// the cache might drop.
	fresh    map[shop.Topic]known
	refilled refilled
}

// An Occasion is the circumstances of a step.
type Occasion struct {
	Now   shop.Instant
	Today shop.Day
	// Head is the newest that the ledger has shown.
	Head   shop.Head
	Paused shop.Paused
	// Departures is how many waits may end, since a million can at once.
	Departures int
}

// A Batch is the plans of one step.
type Batch struct {
	*post.Batch
	plans   []*plan
	assumed map[shop.Topic]known
	sent    int
}

// Plan plans the upkeep that is due, and as many of the requests as one step can have. It reads from the
// store only if the last step has left upkeep to look at.
func (d *Desk) Plan(ctx context.Context, store post.Reader, o Occasion, requests []Request) (*Batch, error) {
	if d.head.Epoch != o.Head.Epoch {
		d.head, d.due = o.Head, post.Due{}
	}
	p := &planner{
		Batch: post.Batch{
			Now: max(o.Now, o.Head.Clock, d.head.Clock), Until: post.None, Today: o.Today, Token: shop.NewToken(),
			Edition: d.edition, HoldsPaused: o.Paused.Holds,
			Requests: make([]post.Request, 0, len(requests)), Assumed: make([]post.Assumption, 0, d.topics),
		},
		epoch: o.Head.Epoch, plans: make([]*plan, 0, len(requests)), defined: d.defined, newSecret: d.NewSecret,
		assumed: make(map[shop.Topic]known, d.topics), edited: map[shop.Topic]bool{}, shared: map[string]*plan{},
	}
	var err error
	if d.due.Close {
		err = d.planClose(ctx, store, p)
	} else if p.Looked = d.due.Waitlists; p.Looked {
		err = planWaitlists(ctx, store, p, o)
	}
	p.Upkeep = len(p.Requests)
	for i := 0; i < len(requests) && p.Closes == 0 && !p.stop && p.add(&requests[i]); i++ {
	}
	return &Batch{&p.Batch, p.plans, p.assumed, len(requests)}, err
}

func (d *Desk) defined(topic shop.Topic) known {
	if defined, found := d.fresh[topic]; found {
		return defined
	}
	return d.Cache.get(d.Shop, topic)
}

func (d *Desk) learn(topic shop.Topic, defined known) {
	if d.fresh == nil {
		d.fresh = map[shop.Topic]known{}
	}
	d.fresh[topic] = defined
	d.Cache.put(d.Shop, topic, defined)
}

// learnDefinitions goes through what a step has checked, corrected and changed, in that order.
func (d *Desk) learnDefinitions(batch *Batch, step *post.Step) {
	hasChecked := step.Edition != "" && len(step.Verdicts)+len(step.Fresh) > 0
	for topic, assumed := range batch.assumed {
		if hasChecked && assumed.edition != step.Edition {
			d.learn(topic, known{assumed.Defined, step.Edition})
		}
	}
	for topic, defined := range step.Fresh {
		d.learn(topic, known{defined, step.Edition})
	}
	if step.Entry == nil {
		return
	}
	changed := func(topic shop.Topic, value any) {
		defined, _ := shop.Define(value)
		d.learn(topic, known{defined, step.Edition})
	}
	for i := range step.Entry.Events {
		for topic, value := range step.Entry.Events[i].Defines {
			changed(topic, value)
		}
	}
	if rate := step.Entry.EarnRate; rate != nil {
		changed(shop.Earning, shop.EarningAt(*rate))
	}
}

// Answer learns from a step, and returns the outcomes of the requests that it has reached.
func (d *Desk) Answer(batch *Batch, step *post.Step) []Outcome {
	d.head, d.edition, d.due, d.topics = step.Head, step.Edition, step.Due, len(batch.Assumed)
	d.learnDefinitions(batch, step)
	outcomes := make([]Outcome, 0, len(step.Verdicts))
	for i := batch.Upkeep; i < len(step.Verdicts); i++ {
		outcomes = append(outcomes, batch.plans[i].outcome(&step.Verdicts[i]))
	}
	if len(outcomes) == batch.sent {
		d.fresh = nil
	}
	return outcomes
}

// Backlog returns how many events the last step was ahead of a head.
func (d *Desk) Backlog(committed shop.Head) int64 {
	if d.head.Epoch != committed.Epoch {
		return 0
	}
	return max(0, d.head.Seq-committed.Seq)
}
