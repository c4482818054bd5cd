package server_test

import (
	"fmt"
	"testing"
	"time"
)

// wantRanking takes each row as "SKU units".
func (s *store) wantRanking(query string, want ...string) {
	s.t.Helper()
	ranking, got := s.get("/ranking"+query), []string{}
	units, ranks := column[int](ranking, "units"), column[int](ranking, "rank")
	for i, sku := range column[string](ranking, "sku") {
		got = append(got, fmt.Sprint(sku, " ", units[i]))
		wantSame(s.t, "rank of "+sku, ranks[i], i+1)
	}
	wantSame(s.t, "ranking"+query, got, want)
}

func TestRankingGoesByUnitsAndThenBytesOfSKU(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for sku, units := range map[string]int{"u9": 2, "u10": 2, "Z": 2, "차": 2, "top": 3, "last": 1} {
			s.item(sku, `{"unlimited": true}`)
			s.mustOrder("ana", line(sku, units))
		}
		s.item("top", `{"name": "Renamed", "unlimited": true}`)
		for _, query := range []string{"?", "?period=rolling&", "?period=today&", "?from=2030-01-07&to=2030-01-07&"} {
			s.wantRanking(query, "top 3", "Z 2", "u10 2", "u9 2", "차 2", "last 1")
			s.wantRanking(query+"limit=3", "top 3", "Z 2", "u10 2")
			s.get("/ranking"+query+"limit=1").Want(200, `{"to": "2030-01-07", "data": [{"name": "Renamed"}]}`)
		}
		s.get("/ranking").Want(200, `{"from": "2030-01-01"}`)
		s.get("/ranking?period=yesterday").Want(200, `{"from": "2030-01-06", "to": "2030-01-06", "data": []}`)
		s.get("/ranking?from=0000-01-01&to=9999-12-31&limit=1").Want(200, `{"from": "0000-01-01", "data": [{"units": 3}]}`)
	})
}

func TestRankingLeavesOutHoldsAndWhatWasRefunded(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for _, sku := range []string{"held", "returned", "kept"} {
			s.item(sku, `{"initial_stock": 9}`)
		}
		s.mustOrder("ana", line("held", 5), heldFor(60))
		s.refund(s.mustOrder("ana", line("returned", 4), line("kept", 3)), line("returned", 4), line("kept", 1)).Want(200)
		for _, query := range []string{"", "?period=today", "?from=2030-01-01&to=2030-01-31"} {
			s.wantRanking(query, "kept 2")
		}
	})
}

func TestSaleIsRankedForSevenLocalDays(t *testing.T) {
	eachDeciderFrom(t, "2030-01-01T00:30:00+09:00", `{"time_zone": "Asia/Seoul"}`, func(t *testing.T, s *store) {
		s.item("latte", `{"unlimited": true}`)
		s.order("ana", line("latte", 1)).Want(201, `{"business_date": "2030-01-01"}`)

		s.clock.Set(t, "2030-01-07T23:59:59.999+09:00")
		s.get("/ranking").Want(200, `{"from": "2030-01-01", "to": "2030-01-07", "data": [{"sku": "latte", "units": 1}]}`)
		s.clock.Set(t, "2030-01-08T00:00:00+09:00")
		s.get("/ranking").Want(200, `{"from": "2030-01-02", "to": "2030-01-08", "data": []}`)
	})
}

func TestRankingCountsOnTheDayOfConfirmation(t *testing.T) {
	eachDeciderFrom(t, noon, `{"ranking_days": 2}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		monday, overnight := s.mustOrder("ana", line("tea", 100)), s.mustOrder("ben", line("tea", 10), heldFor(86_400))

		s.clock.Advance(18 * time.Hour)
		s.get(overnight).Want(200, `{"business_date": "2030-01-07"}`)
		s.post(overnight+"/confirm", "").Want(200, `{"business_date": "2030-01-08"}`)
		s.refund(monday, line("tea", 1)).Want(200)
		s.wantRanking("?period=yesterday", "tea 99")
		s.wantRanking("?period=today", "tea 10")
		s.wantRanking("", "tea 109")

		s.clock.Advance(24 * time.Hour) // Monday leaves the window, and its refunds stay out of it.
		s.refund(monday, line("tea", 2)).Want(200)
		s.refund(overnight, line("tea", 3)).Want(200)
		s.wantRanking("?period=today")
		s.wantRanking("", "tea 7")
		s.wantRanking("?from=2030-01-07&to=2030-01-07", "tea 97")

		s.clock.Advance(24 * time.Hour)
		s.wantRanking("")
	})
}

func TestPatchResizesTheRankingWindow(t *testing.T) {
	eachDeciderFrom(t, noon, `{"ranking_days": 2}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		for _, units := range []int{1000, 100, 10} {
			s.mustOrder("ana", line("tea", units))
			s.clock.Advance(24 * time.Hour)
		}
		s.mustOrder("ana", line("tea", 1))
		s.wantRanking("", "tea 11")

		for _, c := range []struct{ days, units int }{{31, 1111}, {1, 1}, {3, 111}} {
			change := fmt.Sprintf(`{"ranking_days": %d}`, c.days)
			s.send("PATCH", "", change).Want(200, change)
			for range s.servers {
				s.wantRanking("", fmt.Sprint("tea ", c.units))
			}
		}
		s.clock.Advance(24 * time.Hour)
		s.wantRanking("", "tea 11")
	})
}

func TestSalesAreBookedOnTheDayOfConfirmationOrRefund(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.topUp("ana", 1000)
		inCash := s.mustOrder("ana", line("tea", 5))
		s.refund(s.mustOrder("ana", line("tea", 2), inPoints), line("tea", 1)).Want(200)
		s.mustOrder("ana", line("tea", 1), inPoints)
		s.post(s.mustOrder("ana", line("tea", 9), heldFor(60))+"/cancel", "").Want(200)
		overnight := s.mustOrder("ana", line("tea", 4), inPoints, heldFor(86_400))
		s.clock.Advance(18 * time.Hour)
		s.post(overnight+"/confirm", "").Want(200)
		s.clock.Advance(48 * time.Hour)
		s.post(inCash+"/cancel", undoSale).Want(200)

		s.get("/sales").Want(200, `{"next": null, "data": [
			{"date": "2030-01-07", "payment": "external", "orders": 1, "total": 100, "refunded": 0},
			{"date": "2030-01-07", "payment": "points", "orders": 2, "total": 60, "refunded": 20},
			{"date": "2030-01-08", "payment": "points", "orders": 1, "total": 80, "refunded": 0},
			{"date": "2030-01-10", "payment": "external", "orders": 0, "total": 0, "refunded": 100}]}`)
		for query, want := range map[string][][]string{
			"limit=1":                               {{"2030-01-07"}, {"2030-01-07"}, {"2030-01-08"}, {"2030-01-10"}},
			"limit=2&to=2030-01-08":                 {{"2030-01-07", "2030-01-07"}, {"2030-01-08"}},
			"limit=1&from=2030-01-08":               {{"2030-01-08"}, {"2030-01-10"}},
			"from=2030-01-08&to=2030-01-08":         {{"2030-01-08"}},
			"from=2030-01-09&to=2030-01-09":         {{}},
			"limit=4&from=0000-01-01&to=9999-12-31": {{"2030-01-07", "2030-01-07", "2030-01-08", "2030-01-10"}},
		} {
			wantSame(t, query, s.pages("/sales?"+query, "date"), want)
		}
	})
}
