package server_test

import (
	"path"
	"slices"
	"testing"
	"time"
)

type statementRow struct {
	Kind   string `json:"kind"`
	Amount int64  `json:"amount"`
	Points int64  `json:"points"`
}

// statementOf reads a whole statement in small pages, and returns it oldest first.
func (s *store) statementOf(customer, limit string) (rows []statementRow) {
	s.t.Helper()
	query := "/customers/" + customer + "/statement?limit=" + limit
	for page := s.get(query); len(rows) < 1000; page = s.get(query + "&cursor=" + page.Text("next")) {
		var list struct {
			Data []statementRow `json:"data"`
		}
		page.Want(200).Decode(&list)
		if rows = append(rows, list.Data...); page.Text("next") == "" {
			break
		}
	}
	slices.Reverse(rows)
	return rows
}

func TestStatementListsEveryChangeToABalance(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 5000}`, func(t *testing.T, s *store) {
		s.get("/customers/ana/statement").Want(200, `{"data": [], "next": null}`)
		s.item("tea", `{"unlimited": true}`)
		s.post("/customers/ana/points", `{"amount": 8, "reason": "gift"}`).Want(200)
		s.get("/customers/ana/statement").Want(200, `{"data": [
			{"seq": 2, "at": "`+noon+`", "kind": "adjusted", "amount": 8, "points": 8, "order_id": null, "reason": "gift"}]}`)
		s.topUp("ben", 99)
		s.mustOrder("ana", line("tea", 1), spending(3), heldFor(60))
		s.clock.Advance(time.Minute)
		sale := s.mustOrder("ana", line("tea", 2), spending(4))
		s.topUp("ana", -20)
		s.post(sale+"/refunds", `{"total": 40, "reason": "cold"}`).Want(200)
		s.wantOwed("ana", 12)
		s.get("/customers/ana/statement?limit=1").Want(200, asJSON(cartPart{"data": []cartPart{{"order_id": path.Base(sale), "reason": "cold"}}}))
		s.topUp("ana", 15)

		want := []statementRow{
			{"adjusted", 8, 8}, {"spent", -3, 5}, {"released", 3, 8}, {"spent", -4, 4}, {"earned", 18, 22}, {"adjusted", -20, 2},
			{"refunded", 4, 6}, {"unearned", -6, 0}, {"adjusted", 15, 15}, {"unearned", -12, 3},
		}
		for _, limit := range []string{"1", "3", "100"} {
			wantSame(t, "the statement in pages of "+limit, s.statementOf("ana", limit), want)
		}
		s.get("/customers/ana/statement?cursor=nonsense").Want(400)
	})
}
