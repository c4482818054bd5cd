package server_test

import (
	"fmt"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// closedDays returns the date of every day.closed event.
func (s *store) closedDays() (dates []string) {
	s.t.Helper()
	feed := s.feed(0)
	data := column[map[string]any](feed, "data")
	for i, kind := range column[string](feed, "type") {
		if kind == "day.closed" {
			dates = append(dates, data[i]["date"].(string))
		}
	}
	return dates
}

func TestBusinessDayFollowsTheLocalClock(t *testing.T) {
	t.Parallel()
	type moment struct{ at, date string }
	for name, c := range map[string]struct {
		settings string
		moments  []moment
		closed   []string
	}{
		"start that the clocks skip": {`{"time_zone": "America/New_York", "day_starts_at": "02:30"}`, []moment{
			{"2025-03-08T02:29:59.999-05:00", "2025-03-07"},
			{"2025-03-08T02:30:00-05:00", "2025-03-08"},
			{"2025-03-09T01:59:59.999-05:00", "2025-03-08"},
			{"2025-03-09T03:00:00-04:00", "2025-03-09"},
			{"2025-03-10T02:29:59.999-04:00", "2025-03-09"},
			{"2025-03-10T02:30:00-04:00", "2025-03-10"},
		}, []string{"2025-03-07", "2025-03-08", "2025-03-09"}},
		"start that the clocks show twice": {`{"time_zone": "Europe/Berlin", "day_starts_at": "02:30:15"}`, []moment{
			{"2025-10-26T02:30:14.999+02:00", "2025-10-25"},
			{"2025-10-26T02:30:15+02:00", "2025-10-26"},
			{"2025-10-26T02:00:00+01:00", "2025-10-26"},
			{"2025-10-26T02:30:15+01:00", "2025-10-26"},
			{"2025-10-27T02:30:14+01:00", "2025-10-26"},
			{"2025-10-27T02:30:15+01:00", "2025-10-27"},
		}, []string{"2025-10-25", "2025-10-26"}},
		"midnight that the clocks put back": {`{"time_zone": "America/Santiago"}`, []moment{
			{"2025-04-05T23:59:59.999-03:00", "2025-04-05"},
			{"2025-04-05T23:00:00-04:00", "2025-04-05"},
			{"2025-04-06T00:00:00-04:00", "2025-04-06"},
		}, []string{"2025-04-05"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachDeciderFrom(t, c.moments[0].at, c.settings, func(t *testing.T, s *store) {
				s.item("book", `{"unlimited": true}`)
				for _, m := range c.moments {
					s.clock.Set(t, m.at)
					s.order("ana", line("book", 1)).Want(201, `{"business_date": "`+m.date+`"}`)
				}
				wantSame(t, "closed days", s.closedDays(), c.closed)
			})
		})
	}
}

func TestDayCloseRefillsAndReportsWithoutARequest(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("bun", `{"initial_stock": 10, "restock_to": 10}`)
		s.item("cake", `{"initial_stock": 12, "restock_to": 10}`)
		s.item("jam", `{"initial_stock": 3}`)
		s.item("paused", `{"restock_to": 2, "active": false}`)
		s.item("water", `{"unlimited": true, "restock_to": 10}`)
		sale := s.mustOrder("ana", line("bun", 4), line("cake", 1), line("jam", 1))
		s.mustOrder("ben", line("bun", 2), heldFor(86_400))
		before := s.committed()

		s.clock.Set(t, "2030-01-08T00:00:00Z")
		const closing = `{"data": [
			{"type": "stock.adjusted", "data": {"sku": "bun", "delta": 4, "available": 8, "reason": "restock"}},
			{"type": "stock.adjusted", "data": {"sku": "paused", "delta": 2, "available": 2}},
			{"type": "day.closed", "at": "2030-01-08T00:00:00Z", "data": {"date": "2030-01-07", "ranking": [
				{"rank": 1, "sku": "bun", "name": "bun", "units": 4}, {"rank": 2, "sku": "cake"}, {"rank": 3, "sku": "jam"}]}}]}`
		s.get(fmt.Sprintf("/events?after=%d&wait=30", before)).Want(200, closing)
		s.wantStock("bun", 8, 2, 4)
		s.wantStock("cake", 11, 0, 1)
		s.wantStock("jam", 2, 0, 1)
		s.feed(before).Want(200, closing)

		s.post(sale+"/cancel", undoSale).Want(200)
		s.wantSoon(fmt.Sprintf("/events?after=%d&limit=3", before), closing)
	})
}

func TestOrdersRacingTheDayCloseSeeOneRefill(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("bun", `{"restock_to": 10}`)
		s.clock.Set(t, "2030-01-08T00:00:00Z")
		orders := race(30, func(int) *tilltest.Response { return s.order("ana", line("bun", 1)) })
		wantSame(t, "answers", tallyOf(orders), tally{"ok": 10, "sold_out": 20})
		wantSame(t, "closed days", s.closedDays(), []string{"2030-01-07"})
		s.get("/sales").Want(200, `{"data": [{"date": "2030-01-08", "orders": 10}]}`)
	})
}

// One step refills only so many items, which must not show.
func TestDayCloseRefillsEveryItemAndRanksTheTopHundred(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const items = 260
		lines := make([]cartPart, items)
		race(items, func(i int) *tilltest.Response {
			lines[i] = line(fmt.Sprintf("%03d", i), 1)
			return s.send("PUT", fmt.Sprintf("/items/%03d", i), `{"name": "Bun", "price": 1, "initial_stock": 1, "restock_to": 5}`)
		})
		s.mustOrder("ana", lines[:100]...)
		s.mustOrder("ana", lines[100])
		before := s.committed()

		s.clock.Advance(24 * time.Hour)
		s.wantStock("259", 5, 0, 0)
		wantSame(t, "events", s.committed()-before, items+1)
		closed := column[struct {
			Ranking []map[string]any `json:"ranking"`
		}](s.feed(before+items), "data")[0]
		wantSame(t, "the end of the ranking", closed.Ranking[99:], []map[string]any{{"rank": 100.0, "sku": "099", "name": "Bun", "units": 1.0}})
	})
}

func TestEveryDayOfADowntimeIsClosedOnce(t *testing.T) {
	eachDeciderFrom(t, "2024-03-28T12:00:00Z", `{"time_zone": "Europe/London", "ranking_days": 3}`, func(t *testing.T, s *store) {
		s.item("bun", `{"initial_stock": 10, "restock_to": 10}`)
		s.mustOrder("ana", line("bun", 4))
		s.mustOrder("ben", line("bun", 1), heldFor(60))
		before := s.committed()

		s.stop()
		s.clock.Set(t, "2024-04-02T00:30:00+01:00") // The clocks went forward meanwhile.
		s.start(tilltest.ForPackage(t), s.decider)

		tilltest.Eventually(t, "the new server lets the hold expire", func() bool { return s.get("/items/bun").Matches(`{"held": 0}`) })
		s.wantStock("bun", 10, 0, 4)
		s.feed(before).Want(200, `{"data": [
			{"type": "stock.adjusted", "data": {"delta": 4}},
			{"data": {"date": "2024-03-28", "ranking": [{"sku": "bun", "units": 4}]}},
			{"data": {"date": "2024-03-29", "ranking": []}},
			{"data": {"date": "2024-03-30", "ranking": []}},
			{"data": {"date": "2024-03-31", "ranking": []}},
			{"data": {"date": "2024-04-01", "ranking": []}},
			{"type": "order.expired"}]}`)
		s.get("/ranking").Want(200, `{"from": "2024-03-31", "to": "2024-04-02", "data": []}`)
		s.get("/ranking?from=2024-03-28&to=2024-03-28").Want(200, `{"data": [{"units": 4}]}`)
	})
}

func TestClockThatRunsBackwardsReopensNothing(t *testing.T) {
	eachDeciderFrom(t, "2030-01-07T23:59:59Z", `{}`, func(t *testing.T, s *store) {
		s.item("bun", `{"unlimited": true, "ends_at": "2030-01-08T00:00:00Z"}`)
		s.item("tea", `{"unlimited": true}`)
		s.clock.Advance(time.Second)
		s.mustOrder("ana", line("tea", 1))

		s.clock.Advance(-time.Second)
		s.order("ana", line("tea", 1)).Want(201, `{"created_at": "2030-01-08T00:00:00Z", "business_date": "2030-01-08"}`)
		s.order("ana", line("bun", 1)).Want(409, refusal("not_on_sale"))
		s.get("/ranking?period=today").Want(200, `{"from": "2030-01-08", "data": [{"units": 2}]}`)
		s.clock.Advance(time.Second)
		wantSame(t, "closed days", s.closedDays(), []string{"2030-01-07"})
	})
}
