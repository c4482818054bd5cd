package server_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const inConcert = `"unlimited": true, "uses": [{"sku": "hall", "quantity": 1}], "waitlist": "concert"`

func (s *store) concert(hall string) {
	s.t.Helper()
	s.item("hall", `{"active": false, `+hall+`}`)
	s.item("adult", `{`+inConcert+`}`)
	s.item("child", `{"price": 10, `+inConcert+`}`)
}

func TestAPartyIsServedThoughSeatsComeBackOneAtATime(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.concert(`"initial_stock": 0`)
		family, single := s.join("family", line("adult", 2), line("child", 2)), s.join("single", line("adult", 1))
		s.offerToWait("family", line("child", 1)).Want(409, refusal("limit_reached"))
		s.get("/items/child").Want(200, `{"waiting": 1, "waitlist": "concert", "keep_seconds": 3600}`)
		s.get("/items?waitlist=concert").Want(200, `{"data": [{"sku": "adult"}, {"sku": "child"}]}`)
		s.get("/waitlists").Want(200, `{"data": [{"name": "concert", "waiting": 2, "turns": 0}]}`)
		s.get("/orders?waitlist=concert").Want(200, `{"data": [{"customer": "family", "place": 1}, {"customer": "single", "place": 2}]}`)
		before := s.committed()
		for seats := 1; seats < 4; seats++ {
			s.addStock("hall", 1)
			s.order("passer-by", line("child", 1)).Want(409, shortOfHall("child", "must_wait"))
			s.get("/items/hall").Want(200, fmt.Sprintf(`{"available": %d, "kept": %[1]d, "sellable": 0}`, seats))
			s.get("/items?q=adult").Want(200, `{"data": [{"sellable": 0, "purchasable": false}]}`)
			s.poll(single).Want(200, `{"place": 2, "waiting": 2, "waitlist": "concert"}`)
			s.rebuildIfInRedis()
		}
		s.send("PATCH", "/items/child", `{"waitlist": "other"}`).Want(409, refusal("in_use"))
		s.send("DELETE", "/items/child", "").Want(409, refusal("in_use"))
		s.wantSoundBooks()

		s.addStock("hall", 3)
		s.wantTurns(before, "family", "single")
		s.get(family.order).Want(200, `{"status": "held", "choice": 0, "waitlist": "concert", "total": 60}`)
		s.get("/waitlists/concert").Want(200, `{"waiting": 0, "turns": 2, "draw": null}`)
		s.mustOrder("passer-by", line("child", 1))
		s.wantStock("hall", 0, 5, 1)
		s.wantSoundBooks()
		s.get("/waitlists/nothing").Want(404)
	})
}

func TestKeepingEnds(t *testing.T) {
	for name, test := range map[string]struct {
		hall, adult string
		after       time.Duration
	}{
		"after the last gain":   {`"keep_seconds": 60`, `{}`, time.Minute},
		"before the sale's end": {`"keep_seconds": 9000`, `{"ends_at": "2030-01-07T12:07:00Z"}`, 90 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			eachDecider(t, func(_ *testing.T, s *store) {
				s.concert(test.hall)
				s.send("PATCH", "/items/adult", test.adult).Want(200)
				s.join("four", line("adult", 4))
				single := s.join("single", line("adult", 1))
				s.addStock("hall", 1)
				s.clock.Advance(30 * time.Second)
				s.addStock("hall", 1)
				s.clock.Advance(test.after - time.Millisecond)
				s.get("/items/hall").Want(200, `{"available": 2, "kept": 2}`)
				s.clock.Advance(time.Millisecond)
				s.awaitTurn(single)
				s.get("/items/hall").Want(200, `{"available": 1, "kept": 0}`)
				s.mustOrder("passer-by", line("child", 1))
			})
		})
	}
}

func TestATurnTakesTheFirstChoiceThatCanBeServed(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for _, size := range []string{"42", "43", "44"} {
			s.item(size, `{"waitlist": "runner", "limit_group": "runner", "limit_per_customer": 1}`)
		}
		s.item("dear", `{"waitlist": "runner", "price": 21, "initial_stock": 9, "limit_group": "runner", "limit_per_customer": 1}`)
		s.offerToWait("ana", line("dear", 1), orElse(line("42", 1))).Want(409, refusal("cannot_wait"))
		ana := s.join("ana", line("42", 1), orElse(line("43", 1), line("44", 1)))
		s.join("ben", line("44", 1))
		s.get(ana.order).Want(200, `{"choice": null, "lines": [{"sku": "42"}]}`)
		s.get("/items/44").Want(200, `{"waiting": 1}`)
		s.rebuildIfInRedis()

		s.addStock("44", 1)
		s.awaitTurn(ana)
		s.post(ana.order+"/confirm", "").Want(200, `{"choice": 2, "lines": [{"sku": "44"}], "waitlist": "runner"}`)
		s.get("/items/42").Want(200, `{"waiting": 0, "turns": 1, "sold": 0}`)
		s.order("ana", line("dear", 1)).Want(409, refusal("limit_reached"))
		s.wantSoundBooks()
	})
}

func TestWaitlistsThatShareAStockTakeTurns(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.concert(`"initial_stock": 0`)
		s.item("vip", `{`+strings.Replace(inConcert, `"concert"`, `"vip"`, 1)+`}`)
		s.joinAll([]string{"a1", "a2", "a3"}, line("adult", 1))
		s.joinAll([]string{"v1", "v2"}, line("vip", 2))
		before := s.committed()
		for range 7 {
			s.addStock("hall", 1)
		}
		s.wantTurns(before, "a1", "v1", "a2", "v2", "a3")
	})
}

func TestAnOpenDrawDoesNotBlockAPresale(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.concert(`"initial_stock": 3`)
		s.send("PATCH", "/items/adult", `{`+dropTimes+`}`).Want(200)
		s.item("presale", usesHall)
		s.join("ana", line("adult", 3))
		s.mustOrder("member", line("presale", 1))
		s.get("/items/hall").Want(200, `{"available": 2, "kept": 0}`)
	})
}

func TestSeatsAreKeptFromTheOpeningHoweverEarlyPartiesJoin(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("seat", `{"initial_stock": 3, "keep_seconds": 60, `+dropTimes+`}`)
		s.join("four", line("seat", 4))
		s.get("/items/seat").Want(200, `{"kept": 0}`)
		s.clock.Set(t, dropStart)
		s.order("passer-by", line("seat", 1)).Want(409, refusal("must_wait"))
	})
}
