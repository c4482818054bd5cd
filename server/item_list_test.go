package server_test

import (
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// wantSoon checks a list that may lag: on each server, a request sent a second from now must see
// the pattern. A slow machine only sends that request later.
func (s *store) wantSoon(path, pattern string) {
	s.t.Helper()
	due := time.Now().Add(time.Second)
	for _, server := range s.servers {
		tilltest.Eventually(s.t, path+" has caught up", func() bool {
			late := time.Now().After(due)
			page := server.Call(s.t, tilltest.Request{Method: "GET", Path: s.path(path)})
			if late {
				page.Want(200, pattern)
			}
			return page.Matches(pattern)
		})
	}
}

func TestTheItemListIsPagedInByteOrder(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, sku := range []string{"차", "u9", "a", "u10", "B", "a b"} {
			s.item(sku, `{}`)
		}
		wantSame(t, "by 4", s.pages("/items?limit=4", "sku"), [][]string{{"B", "a", "a b", "u10"}, {"u9", "차"}})
		wantSame(t, "by 2", s.pages("/items?limit=2", "sku"), [][]string{{"B", "a"}, {"a b", "u10"}, {"u9", "차"}})
		wantSame(t, "by 6", s.pages("/items?limit=6", "sku"), [][]string{{"B", "a", "a b", "u10", "u9", "차"}})
	})
}

func TestTheItemListListsTheOptionsOfAProduct(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for sku, product := range map[string]any{"270": "run", "260": "run", "280": "run", "cap": "runner", "run": nil} {
			s.item(sku, asJSON(map[string]any{"product": product}))
		}
		wantSame(t, "options", s.pages("/items?product=run&limit=2", "sku"), [][]string{{"260", "270"}, {"280"}})
		s.get("/items?product=ru").Want(200, `{"data": [], "next": null}`)

		s.item("270", `{"product": "runner"}`)
		s.item("280", `{}`)
		s.wantSoon("/items?product=run", `{"data": [{"sku": "260"}]}`)
		s.wantSoon("/items?product=runner", `{"data": [{"sku": "270"}, {"sku": "cap"}]}`)
	})
}

func TestTheItemListShowsAChangeOnEveryServerWithinASecond(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.wantSoon("/items", `{"data": []}`)
		s.item("tea", `{"initial_stock": 2}`)
		s.wantSoon("/items", `{"data": [`+string(s.get("/items/tea").Body)+`]}`)
		s.item("tea", `{"price": 25}`)
		s.wantSoon("/items", `{"data": [{"price": 25, "purchasable": true}]}`)
		s.mustOrder("ana", line("tea", 1))
		s.mustOrder("ben", line("tea", 1), heldFor(60))
		s.wantSoon("/items", `{"data": [{"available": 0, "held": 1, "sold": 1, "purchasable": false}]}`)
	})
}

func TestListsDefaultToAHundredAndRankingsToTen(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		sold := race(101, func(int) *tilltest.Response {
			sku := freshName("sku")
			s.send("PUT", "/items/"+sku, `{"name": "Tea", "price": 1, "unlimited": true}`)
			return s.order("ana", line(sku, 1))
		})
		wantSame(t, "answers", tallyOf(sold), tally{"ok": 101})
		s.wantSoon("/events?after=201", `{"data": [{"seq": 202}]}`)
		for path, want := range map[string]int{"/items": 100, "/orders": 100, "/events": 100, "/ranking": 10, "/ranking?limit=1000": 101} {
			var page struct {
				Data []any `json:"data"`
			}
			s.get(path).Want(200).Decode(&page)
			wantSame(t, "length of "+path, len(page.Data), want)
		}
	})
}
