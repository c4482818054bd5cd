package server_test

import (
	"fmt"
	"testing"
	"time"
)

func (s *store) earnAt(basisPoints int) {
	s.t.Helper()
	setting := fmt.Sprintf(`{"earn_basis_points": %d}`, basisPoints)
	s.send("PATCH", "", setting).Want(200, setting)
}

func spending(points int64) cartPart { return cartPart{"points": points} }

// owe has a customer earn points on a tea and spend them. Refunding the order that it returns leaves them owed.
func (s *store) owe(customer string, points int64) (order string) {
	s.t.Helper()
	order = "/orders/" + s.order(customer, line("tea", 1)).Want(201, fmt.Sprintf(`{"earned": %d}`, points)).Text("id")
	s.topUp(customer, -points)
	return order
}

func (s *store) wantOwed(customer string, owed int64) {
	s.t.Helper()
	s.get("/customers/"+customer).Want(200, fmt.Sprintf(`{"points": 0, "points_owed": %d}`, owed))
}

func TestExternalOrderTakesUpToThePointsThatItNames(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.topUp("ana", 50)
		s.order("ana", line("tea", 5), spending(51)).Want(409, refusal("insufficient_points"))
		s.order("ana", line("tea", 1), spending(999)).Want(201, `{"total": 20, "points": 20, "due": 0}`)
		s.order("ana", line("tea", 1), inPoints).Want(201, `{"points": 20, "due": 0}`)
		s.order("ana", line("tea", 1), inPoints, spending(1)).Want(400, `{"field": "points"}`)
		s.order("ana", line("tea", 1), spending(-1)).Want(400, `{"field": "points"}`)

		hold := s.mustOrder("ana", line("tea", 1), spending(7), heldFor(60))
		s.wantPoints("ana", 3)
		s.clock.Advance(time.Minute)
		s.wantPoints("ana", 10)
		s.topUp("ana", -4)
		s.post(hold+"/confirm", `{"late": true}`).Want(409, refusal("insufficient_points"))
		s.topUp("ana", 1)
		s.post(hold+"/confirm", `{"late": true}`).Want(200, `{"points": 7, "due": 13}`)
		s.wantPoints("ana", 0)
		s.get("/sales").Want(200, `{"data": [{"payment": "external", "total": 40, "points": 27}, {"payment": "points", "total": 20, "points": 20}]}`)
	})
}

func TestEarningIsAtConfirmationAndAtTheRateWhenPlaced(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 1999, "currency": "KRW"}`, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		s.order("ana", line("tea", 1)).Want(201, `{"earned": 3}`)
		hold := s.order("ana", line("tea", 5), heldFor(60)).Want(201, `{"earned": 0}`)
		s.wantPoints("ana", 3)

		seq, epoch := s.committed(), s.sql(t, `SELECT epoch::text FROM till.shops WHERE id = $1`, s.id)
		s.earnAt(10_000)
		s.send("PATCH", "", `{"currency": "EUR"}`).Want(200, `{"currency": "EUR", "earn_basis_points": 10000}`)
		wantSame(t, "seq", s.committed(), seq)
		wantSame(t, "epoch", s.sql(t, `SELECT epoch::text FROM till.shops WHERE id = $1`, s.id), epoch)
		for range s.servers {
			s.order("ben", line("tea", 1)).Want(201, `{"earned": 20}`)
		}
		s.order("ben", line("tea", 1), inPoints).Want(201, `{"earned": 0}`)
		for range 2 {
			s.post("/orders/"+hold.Text("id")+"/confirm", "").Want(200, `{"earned": 19}`)
		}
		s.wantPoints("ana", 22)

		put := func(settings string) string { return s.merge(cartPart{"durability": s.decider.durability}, settings) }
		s.send("PUT", "", put(`{}`)).Want(200, `{"earn_basis_points": 10000, "currency": "EUR"}`)
		s.send("PUT", "", put(`{"earn_basis_points": 0}`)).Want(409, refusal("settings_differ"))
		s.send("PUT", "", put(`{"currency": "KRW"}`)).Want(409, refusal("settings_differ"))
		for _, bad := range []string{`{"earn_basis_points": 10001}`, `{"earn_basis_points": -1}`, `{"currency": "eur"}`, `{"currency": "EURO"}`} {
			s.send("PATCH", "", bad).Want(400)
		}
	})
}

func TestEarningStopsAtTheBalancesLimit(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 10000}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		for range 10 {
			s.topUp("ana", 1_000_000_000_000)
		}
		s.order("ana", line("tea", 1)).Want(201, `{"earned": 0}`)
		order := "/orders/" + s.order("ana", line("tea", 1), spending(5)).Want(201, `{"due": 15, "earned": 5}`).Text("id")
		s.wantPoints("ana", 10_000_000_000_000)
		s.post(order+"/refunds", `{"total": 15}`).Want(200, `{"refunds": [{"points": 5, "amount": 10, "unearned": 0}]}`)
		s.post(order+"/refunds", `{"total": 2}`).Want(200, `{"refunds": [{}, {"unearned": 2}]}`)
	})
}

func TestPointsThatARefundCannotTakeBackAreOwed(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 1000}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"price": 1000, "unlimited": true}`)
		s.item("bun", `{"price": 100, "unlimited": true}`)
		s.item("water", `{"price": 0, "unlimited": true}`)
		sale := s.mustOrder("ana", line("tea", 1))
		parked := s.mustOrder("ana", line("bun", 1), inPoints, heldFor(60))
		s.refund(sale, line("tea", 1)).Want(200, `{"refunds": [{"unearned": 100}]}`)
		s.wantOwed("ana", 100)
		s.post(parked+"/cancel", "").Want(200)
		s.wantOwed("ana", 0)

		s.post(s.owe("ben", 100)+"/cancel", undoSale).Want(200)
		s.post("/customers/ben/points", `{"amount": 30}`).Want(200, `{"points": 0, "points_owed": 70}`)
		s.post("/customers/ben/points", `{"amount": -1}`).Want(409, refusal("insufficient_points"))
		s.order("ben", line("bun", 1), spending(1)).Want(409, refusal("insufficient_points"))
		s.mustOrder("ben", line("water", 1), inPoints)
		s.order("ben", line("tea", 1)).Want(201, `{"earned": 100}`)
		s.get("/customers/ben").Want(200, `{"points": 30, "points_owed": 0}`)
	})
}

func TestTheLargestTotalsAreExact(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 9999}`, func(_ *testing.T, s *store) {
		s.item("ore", `{"price": 999983, "unlimited": true}`)
		s.item("gem", `{"price": 17999983, "unlimited": true}`)
		s.item("pin", `{"price": 1, "unlimited": true}`)
		s.putCoupon("THIRD", `{"amount_off": 333333333333}`)
		s.putCoupon("MOST", `{"percent_off": 99}`)
		s.topUp("ana", 1_000_000_000_000)
		ore, gem := line("ore", 999_999), line("gem", 1)
		s.order("ana", ore, gem, line("pin", 1), usingCoupon("MOST")).Want(409, refusal("out_of_range"))
		s.order("ben", ore, gem, usingCoupon("MOST"), heldFor(60)).Want(201, `{"total": 10000000000,
			"lines": [{"discount": 989982180017}, {"discount": 17819983}]}`)

		order := "/orders/" + s.order("ana", ore, gem, usingCoupon("THIRD"), spending(111_111_111_111)).Want(201, `{
			"subtotal": 1000000000000, "total": 666666666667, "due": 555555555556, "earned": 555500000000,
			"lines": [{"discount": 333327333339}, {"discount": 5999994}]}`).Text("id")
		s.wantPoints("ana", 1_444_388_888_889)
		s.refund(order, line("ore", 777_773)).Want(200, `{"refunds": [{"total": 518506518572, "amount": 407395407461, "unearned": 407354667920}]}`)
		s.wantPoints("ana", 1_148_145_332_080)
		s.post(order+"/cancel", undoSale).Want(200)
		s.wantPoints("ana", 1_000_000_000_000)
		s.get("/sales").Want(200, `{"data": [{"total": 666666666667, "refunded": 666666666667, "points": 111111111111, "points_refunded": 111111111111}]}`)
	})
}
