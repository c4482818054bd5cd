package server_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestTicketFollowsItsOrderToTheEnd(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{`+dropTimes+`}`)
		ana := s.join("ana", line("shoe", 1))
		early := s.poll(ana).Want(200, `{"status": "waiting", "place": null, "waiting": 1, "sku": "shoe", "expires_at": "2030-01-07T15:00:00Z"}`)
		var members map[string]any
		early.Decode(&members)
		wantSame(t, "members", slices.Sorted(maps.Keys(members)), []string{"commitment", "entry", "expires_at", "place", "retry_after", "sku", "status", "waiting", "waitlist"})
		wantSame(t, "origins", early.Header.Get("Access-Control-Allow-Origin"), "*")
		wantSame(t, "caching", early.Header.Get("Cache-Control"), "no-store")

		s.clock.Set(t, dropStart)
		s.join("ben", line("shoe", 1))
		s.poll(ana).Want(200, `{"status": "waiting", "place": 1, "waiting": 2, "retry_after": 1}`)
		s.addStock("shoe", 1)
		s.awaitTurn(ana)
		s.poll(ana).Want(200, `{"place": null, "waiting": 1, "expires_at": "2030-01-07T13:10:00Z", "retry_after": 1}`)
		s.post(ana.order+"/confirm", "").Want(200, `{"ticket": "`+ana.ticket+`"}`)
		s.poll(ana).Want(200, `{"status": "confirmed", "place": null, "waiting": 1, "sku": "shoe", "expires_at": null, "retry_after": null}`)
		s.post(ana.order+"/cancel", undoSale).Want(200)
		s.poll(ana).Want(200, `{"status": "refunded", "retry_after": null}`)
	})
}

func TestTicketIsAskedLessOftenFurtherBack(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("shoe", `{`+dropTimes+`}`)
	retryAfter := func(w waiter) int {
		var standing struct {
			Seconds int `json:"retry_after"`
		}
		s.poll(w).Want(200).Decode(&standing)
		return standing.Seconds
	}
	first := s.join("ana", line("shoe", 1))
	wantSame(t, "an hour before the start", retryAfter(first), 60)
	s.clock.Advance(time.Hour - 5*time.Second)
	wantSame(t, "5 s before the start", retryAfter(first), 5)

	s.clock.Set(t, dropStart)
	waiters := s.joinAll(fans(200), line("shoe", 1))
	if front, middle, back := retryAfter(first), retryAfter(waiters[50]), retryAfter(waiters[199]); front >= middle || middle >= back {
		t.Errorf("retry_after from front to back is %d, %d and %d", front, middle, back)
	}
	wantSame(t, "at the back, for a hold of 6 s", retryAfter(s.join("ben", line("shoe", 1), heldFor(6))), 2)
}

func TestAlteredTicketIsUnknown(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("shoe", `{}`)
	ana, ben := s.join("ana", line("shoe", 1)), s.join("ben", line("shoe", 1))
	if !regexp.MustCompile(`^[\w-]{64}$`).MatchString(ana.ticket) {
		t.Fatalf("the ticket %q is not 64 URL-safe characters", ana.ticket)
	}
	altered := []string{
		"x", ana.ticket[1:], ana.ticket + "A", ana.ticket + ana.ticket, ana.ticket + "%0A", "%00" + ana.ticket[1:],
		ana.ticket[:32] + ben.ticket[32:], strings.TrimPrefix(ana.order, "/orders/"),
	}
	for i := range ana.ticket {
		other := "A"
		if ana.ticket[i] == 'A' {
			other = "B"
		}
		altered = append(altered, ana.ticket[:i]+other+ana.ticket[i+1:])
	}
	for _, ticket := range altered {
		unknown := s.poll(waiter{ticket: ticket}).Want(404, refusal("not_found"))
		wantSame(t, "origins that may read a 404", unknown.Header.Get("Access-Control-Allow-Origin"), "*")
	}
	s.call(tilltest.Request{Method: "GET", Path: ana.order, Bearer: ana.ticket}).Want(401)
}
