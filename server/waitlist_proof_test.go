package server_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func hashOfHex(t testing.TB, text string) string {
	t.Helper()
	bytes, err := hex.DecodeString(text)
	tilltest.Must(t, err)
	return fmt.Sprintf("%x", sha256.Sum256(bytes))
}

type draw struct {
	Commitment string `json:"commitment"`
	Seed       string `json:"seed"`
	Entries    int    `json:"entries"`
}

func (s *store) draw(query string) draw {
	s.t.Helper()
	var waitlist struct {
		Draw draw `json:"draw"`
	}
	s.get("/waitlists/concert" + query).Want(200).Decode(&waitlist)
	return waitlist.Draw
}

func (s *store) drawnEntries(query string) (entries []string) {
	s.t.Helper()
	for cursor := ""; ; {
		page := s.get("/waitlists/concert/entries?limit=5" + query + cursor).Want(200)
		if entries = append(entries, column[string](page, "entry")...); page.Matches(`{"next": null}`) {
			return entries
		}
		cursor = "&cursor=" + page.Text("next")
	}
}

func TestAnyoneCanCheckADraw(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.concert(`"initial_stock": 0`)
		s.send("PATCH", "/items/adult", `{`+dropTimes+`}`).Want(200)
		s.send("PATCH", "/items/child", `{`+dropTimes+`}`).Want(200)
		open := s.draw("")
		waiters := append(s.joinAll(fans(drawSize), line("adult", 1)), s.join("ana", line("adult", 1), line("child", 2)))
		entryOf := func(w waiter) string {
			return s.poll(w).Want(200, `{"commitment": "`+open.Commitment+`"}`).Text("entry")
		}
		quitter, first := s.join("quitter", line("child", 1)), entryOf(waiters[0])
		s.leave(quitter, waiters[0])
		waiters[0] = s.join(waiters[0].customer, line("child", 3))
		wantSame(t, "the entry of one who joins again", entryOf(waiters[0]), first)

		s.clock.Set(t, dropStart)
		closed := s.draw("")
		s.poll(s.join("late", line("adult", 1))).Want(200, `{"entry": null, "commitment": null}`)
		wantSame(t, "the seed before the close", open.Seed, "")
		wantSame(t, "the draw", closed, draw{open.Commitment, closed.Seed, len(waiters)})
		wantSame(t, "the seed's hash", hashOfHex(t, closed.Seed), open.Commitment)

		var entries, customers []string
		slices.SortFunc(waiters, func(a, b waiter) int {
			return strings.Compare(hashOfHex(t, closed.Seed+entryOf(a)), hashOfHex(t, closed.Seed+entryOf(b)))
		})
		for _, w := range waiters {
			entries, customers = append(entries, entryOf(w)), append(customers, w.customer)
		}
		wantSame(t, "the entries", s.drawnEntries(""), entries)

		s.leave(waiters[0])
		s.send("DELETE", "/customers/"+customers[0], "").Want(200)
		s.get(waiters[0].order).Want(200, `{"entry": null}`)
		s.rebuildIfInRedis()
		before := s.committed()
		s.addStock("hall", 99)
		s.wantTurns(before, append(customers[1:], "late")...)
		wantSame(t, "the entries after an erasure and the turns", s.drawnEntries(""), entries)

		s.send("PATCH", "/items/adult", `{"starts_at": "2030-01-08T13:00:00Z", "ends_at": null}`).Want(200)
		next := s.draw("")
		if next.Commitment == open.Commitment || next.Seed != "" || next.Entries != 0 {
			t.Errorf("the next draw is %+v", next)
		}
		wantSame(t, "the earlier draw", s.draw("?commitment="+open.Commitment), closed)
		wantSame(t, "its entries", s.drawnEntries("&commitment="+open.Commitment), entries)
		s.get("/waitlists/concert?commitment=" + closed.Seed).Want(404)
		s.wantSoundBooks()
	})
}

func TestADrawIsASecretUntilItCloses(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.concert(`"initial_stock": 0`)
		s.send("PATCH", "/items/adult", `{`+dropTimes+`}`).Want(200)
		ana := s.join("ana", line("adult", 1))
		s.send("PATCH", "/items/adult", `{"active": false}`).Want(200)
		s.clock.Set(t, dropStart)
		s.get("/waitlists/concert").Want(200, `{"draw": {"seed": null, "entries": 1}}`)
		s.get("/waitlists/concert/entries").Want(409, refusal("wrong_status"))
		s.get("/orders?waitlist=concert").Want(409, refusal("wrong_status"))
		s.poll(ana).Want(200, `{"place": null}`)
		s.committed()
		shown := s.sql(t, `SELECT detail::text FROM till.events JOIN till.shops s ON number = shop WHERE s.id = $1 AND detail::text ~ 'secret|"lot"'`, s.id)
		wantSame(t, "what readers of the ledger are shown", len(shown), 0)

		s.send("PATCH", "/items/adult", `{"active": true}`).Want(200)
		s.wantPlace(ana, 1)
		wantSame(t, "the entries", len(s.drawnEntries("")), 1)
	})
}

func TestADrawThatNobodyEnteredClosesToo(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("adult", `{"waitlist": "concert", `+dropTimes+`}`)
		s.clock.Set(t, dropStart)
		wantSame(t, "the seed's hash", hashOfHex(t, s.draw("").Seed), s.draw("").Commitment)
	})
}

func TestAllWhoJoinBeforeTheCloseAreInTheDraw(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("presale", `{"waitlist": "concert"}`)
		s.item("adult", `{"waitlist": "concert", "active": false, `+dropTimes+`}`)
		first := s.join("first", line("presale", 1))
		s.poll(first).Want(200, `{"place": null, "commitment": "`+s.draw("").Commitment+`"}`)

		s.send("DELETE", "/items/adult", "").Want(204) // Nothing else could close it.
		s.wantPlace(s.join("later", line("presale", 1)), 2)
		wantSame(t, "the entries", s.drawnEntries(""), []string{s.poll(first).Text("entry")})
	})
}
