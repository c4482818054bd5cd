package history

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

const (
	// keepingEndsEarly is how long before an order's sale ends that nothing more is kept for it.
	keepingEndsEarly = 5 * time.Minute
	// keepingSlack is how long a shop that is deciding may take to start the time of keeping.
	keepingSlack = 300 * time.Millisecond
)

// A reading is one way to settle what the events leave open: a changeover restarts both the time of keeping and the
// turn-taking of waitlists, and a wait that has run out may count until its event. What any reading allows is allowed.
type reading struct {
	now        time.Time
	lists      []*waitlist // As they take turns.
	lapsed     []*stock    // Of those whose keeping may have ended, the ones where it has.
	withRunOut bool
	// eachAlone has nothing kept for an order that can be served, so that any waitlist which could be next has a turn due.
	eachAlone bool
}

// readings yields them all. The first is the likeliest.
func (r *replay) readings(now time.Time) iter.Seq[reading] {
	var (
		lists     []*waitlist
		doubtful  []*stock
		forgotten int
		runOuts   = []bool{false}
	)
	for _, list := range r.waitlists {
		if len(list.stays) == 0 {
			continue
		}
		if lists = append(lists, list); list.served == 0 {
			forgotten++
		}
		for _, waiter := range list.stays {
			if waiter.hasRunOut(now) {
				runOuts = []bool{false, true}
			}
			for _, n := range waiter.choices[0].needs {
				if n.mayKeep() && !n.mustKeep(now) && !slices.Contains(doubtful, n.stock) {
					doubtful = append(doubtful, n.stock)
				}
			}
		}
	}
	slices.SortFunc(lists, func(a, b *waitlist) int { return cmp.Or(cmp.Compare(a.served, b.served), cmp.Compare(a.name, b.name)) })
	return func(yield func(reading) bool) {
		for order := range shuffles(lists, forgotten) {
			for _, lapsed := range subsets(doubtful) {
				for _, withRunOut := range runOuts {
					if !yield(reading{now: now, lists: order, lapsed: lapsed, withRunOut: withRunOut}) {
						return
					}
				}
			}
		}
	}
}

// shuffles yields a list with its first so many elements in every order.
func shuffles[T any](list []T, first int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if first < 2 {
			yield(list)
			return
		}
		for last := range slices.Backward(list[:first]) {
			moved := slices.Clone(list)
			moved[last], moved[first-1] = moved[first-1], moved[last]
			for order := range shuffles(moved, first-1) {
				if !yield(order) {
					return
				}
			}
		}
	}
}

func subsets[T any](list []T) [][]T {
	all := [][]T{nil}
	for _, element := range list {
		for _, without := range all {
			all = append(all, append(slices.Clone(without), element))
		}
	}
	return all
}

func (s *stock) keepsFor() time.Duration {
	return time.Duration(s.item.saved.KeepSeconds) * time.Second
}

func (s *stock) mustKeep(now time.Time) bool { return now.Before(s.gained.Add(s.keepsFor())) }

func (s *stock) mayKeep() bool {
	return !s.item.saved.Unlimited && s.keepsFor() > 0 && s.sinceKeeping < s.keepsFor()+keepingSlack
}

// A turn is an order, and the choice that it can have.
type turn struct {
	*stay
	choice int
}

// An outcome is what the rules make of a reading.
type outcome struct {
	due    []turn // The first of each waitlist that has one, as they take turns.
	kept   map[*stock]int64
	keeper map[*stock]*stay // The last to have units kept.
	owed   map[*stock]*stay // One whom the free units are enough for.
	barred map[*stock]bool  // Only max_held stops an earlier order.
}

// scan applies the rules to every waiting order, from the front.
func (at reading) scan() outcome {
	o := outcome{kept: map[*stock]int64{}, keeper: map[*stock]*stay{}, owed: map[*stock]*stay{}, barred: map[*stock]bool{}}
	for _, list := range at.lists {
		hasTurn := false
		for _, waiter := range list.stays {
			hasRunOut := waiter.hasRunOut(at.now)
			if hasRunOut && !at.withRunOut {
				continue
			}
			choice := slices.IndexFunc(waiter.choices, func(c cart) bool { return o.fits(c, at.now) && !o.stops(c) })
			if choice >= 0 && !hasRunOut && !hasTurn {
				hasTurn, o.due = true, append(o.due, turn{waiter, choice})
			}
			o.owe(waiter, at.now)
			if choice < 0 || !at.eachAlone {
				o.keep(waiter, at)
			}
		}
	}
	return o
}

func (o *outcome) isShort(n need) bool {
	return !n.item.saved.Unlimited && n.units > n.available()-o.kept[n.stock]
}

func (o *outcome) fits(c cart, now time.Time) bool {
	return !c.isBarred && c.isOnSale(now) && !slices.ContainsFunc(c.needs, o.isShort)
}

func (o *outcome) stops(c cart) bool {
	return slices.ContainsFunc(c.needs, func(n need) bool { return n.isPastMaxHeld() || o.barred[n.stock] })
}

func (o *outcome) owe(waiter *stay, now time.Time) {
	for _, choice := range waiter.choices {
		if !o.fits(choice, now) {
			continue
		}
		for _, n := range choice.needs {
			if saved := &n.item.saved; !saved.Unlimited || saved.MaxHeld > 0 {
				o.owed[n.stock], o.barred[n.stock] = cmp.Or(o.owed[n.stock], waiter), o.barred[n.stock] || n.isPastMaxHeld()
			}
		}
	}
}

// keep sets aside, of each stock, what the first order of a waitlist to need it does.
func (o *outcome) keep(waiter *stay, at reading) {
	first := waiter.choices[0]
	if first.isBarred || !first.isOnSale(at.now) || first.hasEnded(at.now.Add(keepingEndsEarly)) {
		return
	}
	for _, n := range first.needs {
		isFirst := o.keeper[n.stock] == nil || o.keeper[n.stock].list != waiter.list
		if isFirst && n.mayKeep() && !slices.Contains(at.lapsed, n.stock) {
			o.kept[n.stock], o.keeper[n.stock] = min(n.available(), o.kept[n.stock]+n.units), waiter
		}
	}
}
