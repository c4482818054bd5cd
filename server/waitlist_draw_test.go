package server_test

import (
	"slices"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// Two fair draws of so many agree less than once in 10^13 times.
const drawSize = 16

func TestEarlyJoinersAreDrawnAndLaterOnesServedAsTheyCame(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{`+dropTimes+`}`)
		s.item("boot", `{`+dropTimes+`}`)
		early := fans(drawSize)
		shoes, boots := s.joinAll(early, line("shoe", 1)), s.joinAll(early, line("boot", 1))
		s.clock.Advance(time.Hour - time.Millisecond)
		s.poll(shoes[0]).Want(200, `{"status": "waiting", "place": null, "waiting": 16}`)
		s.get(shoes[0].order).Want(200, `{"status": "waiting", "place": null}`)
		s.get("/orders?customer=fan-0000").Want(200, `{"data": [{"place": null}, {"place": null}]}`)

		s.clock.Set(t, dropStart)
		late := []string{"zoe", "ana", "max"}
		order := s.byPlace(append(shoes, s.joinAll(late, line("shoe", 1))...))
		wantSame(t, "the back of the line", order[drawSize:], late)
		wantShuffled(t, "the front of the line", order[:drawSize], early)
		wantShuffled(t, "another item's line", s.byPlace(boots), order[:drawSize])

		before := s.committed()
		s.addStock("shoe", len(order))
		s.wantTurns(before, order...)
	})
}

func TestAnotherShopIsAnotherDraw(t *testing.T) {
	t.Parallel()
	one := anyStore(t)
	other := newStore(t, one.fleet, asyncInRedis, `{}`)
	one.item("shoe", `{`+dropTimes+`}`)
	other.item("shoe", `{`+dropTimes+`}`)
	ones, others := one.joinAll(fans(drawSize), line("shoe", 1)), other.joinAll(fans(drawSize), line("shoe", 1))
	one.clock.Set(t, dropStart)
	wantShuffled(t, "another shop's line", other.byPlace(others), one.byPlace(ones))
}

// lots returns the lots that the ledger has for a customer's orders, which no answer shows before the start.
func (s *store) lots(customer string) []string {
	s.t.Helper()
	s.committed()
	return s.sql(s.t, `SELECT DISTINCT detail -> 'wait' ->> 'lot' FROM till.records r JOIN till.shops s ON number = shop
		WHERE s.id = $1 AND r.customer = $2`, s.id, customer)
}

func TestJoiningAgainDrawsTheSameLot(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{`+dropTimes+`}`)
		s.leave(s.join("ana", line("shoe", 1)))
		s.editShoe(`{"price": 21}`) // The line is empty, but its start is the same.
		s.clock.Advance(time.Minute)
		ben := s.join("ben", line("shoe", 1))
		s.leave(s.join("ana", line("shoe", 2), cartPart{"reference": "again"}))
		s.editShoe(`{"starts_at": "2030-01-07T12:30:00Z"}`) // The start is new, but ben is waiting.
		s.rebuildIfInRedis()
		ana := s.join("ana", line("shoe", 1))
		wantSame(t, "ana's lots", len(s.lots("ana")), 1)

		s.leave(ana, ben)
		s.editShoe(`{"starts_at": "2030-01-07T12:40:00Z"}`)
		s.join("ana", line("shoe", 1))
		wantSame(t, "ana's lots after a new draw", len(s.lots("ana")), 2)
	})
}

func TestNoEditReordersALine(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{`+dropTimes+`}`)
		waiters := s.joinAll(fans(drawSize), line("shoe", 1))
		s.clock.Set(t, dropStart)
		order := s.byPlace(waiters)

		// The first in line leaves, the sale is put off, and they and some others join before its new start.
		first := slices.IndexFunc(waiters, func(w waiter) bool { return w.customer == order[0] })
		s.leave(waiters[first])
		s.item("shoe", `{"price": 5, "line_opens_at": "`+noon+`", "starts_at": "2030-01-07T13:10:00Z"}`)
		for _, edit := range []string{`{"active": false}`, `{"active": true, "max_held": 20}`, `{"starts_at": "2030-01-07T13:20:00Z"}`} {
			s.editShoe(edit)
		}
		s.rebuildIfInRedis()
		latecomers := []string{order[0], "zoe", "ana", "max"}
		waiters = append(slices.Delete(waiters, first, first+1), s.joinAll(latecomers, line("shoe", 1))...)

		s.editShoe(`{"line_opens_at": null, "starts_at": null, "max_held": null}`)
		wantSame(t, "the line", s.byPlace(waiters), slices.Concat(order[1:], latecomers))
	})
}

func TestADrawThatCannotBeginIsRefused(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{}`)
		leftover := s.join("ana", line("shoe", 1))
		const refused = `{"code": "in_use", "detail": "a draw needs an empty waitlist; end the waits first, or use another waitlist"}`
		s.send("PATCH", "/items/shoe", `{`+dropTimes+`}`).Want(409, refused)
		s.send("PUT", "/items/boot", `{"name": "Boot", "price": 1, "waitlist": "shoe", `+dropTimes+`}`).Want(409, refused)
		s.leave(leftover)
		s.editShoe(`{` + dropTimes + `}`)
		s.join("ben", line("shoe", 1))
		s.item("boot", `{"waitlist": "shoe", `+dropTimes+`}`)
		s.get("/waitlists/shoe").Want(200, `{"draw": {"entries": 1}}`)
	})
}

func TestNewStartOfAnEmptyLineIsANewDraw(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"ends_at": "2030-01-07T13:01:00Z", `+dropTimes+`}`)
		waiters := s.joinAll(fans(drawSize), line("shoe", 1))
		s.clock.Set(t, dropStart)
		first := s.byPlace(waiters)
		s.editShoe(`{"price": 5}`)
		s.clock.Advance(time.Minute)
		s.awaitEmptyLine("shoe")

		s.editShoe(`{"starts_at": "2030-01-07T14:00:00Z", "ends_at": null}`)
		waiters = s.joinAll(fans(drawSize), line("shoe", 1))
		s.clock.Set(t, "2030-01-07T14:00:00Z")
		second := s.byPlace(waiters)
		wantShuffled(t, "the second line", second, first)
		wantShuffled(t, "the second line", second, fans(drawSize))
	})
}

func TestEarlyWaitCountsFromTheStartAsThatNowIs(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		endsAt := func(w waiter, at string) {
			s.poll(w).Want(200, `{"status": "waiting", "expires_at": "`+at+`"}`)
			s.get(w.order).Want(200, `{"status": "waiting", "expires_at": "`+at+`"}`)
		}
		s.item("shoe", `{`+dropTimes+`}`)
		brief, patient := s.join("ana", line("shoe", 1), waitingFor(60)), s.join("ben", line("shoe", 1), waitingFor(600))
		s.clock.Set(s.t, "2030-01-07T12:59:00Z")
		endsAt(brief, "2030-01-07T13:01:00Z")

		s.editShoe(`{"starts_at": "2030-01-07T15:00:00Z"}`)
		s.clock.Set(s.t, "2030-01-07T14:00:00Z")
		s.post("/rebuild", "")
		endsAt(brief, "2030-01-07T15:01:00Z")

		s.editShoe(`{"starts_at": null, "line_opens_at": null}`) // The sale starts now.
		endsAt(brief, "2030-01-07T14:01:00Z")
		s.wantSoundBooks()
		s.clock.Set(s.t, "2030-01-07T14:01:00Z")
		tilltest.Eventually(s.t, "one has left", func() bool { return s.get("/items/shoe").Matches(`{"waiting": 1}`) })
		s.get(brief.order).Want(200, `{"status": "expired", "expires_at": "2030-01-07T14:01:00Z"}`)
		endsAt(patient, "2030-01-07T14:10:00Z")
	})
}
