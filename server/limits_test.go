package server_test

import (
	"testing"

	"till/internal/service/tilltest"
)

func TestOneCustomerCannotRacePastALimit(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 100, "limit_per_customer": 1}`)
		orders := race(100, func(int) *tilltest.Response { return s.order("ana", line("shoe", 1)) })
		wantSame(t, "answers", tallyOf(orders), tally{"ok": 1, "limit_reached": 99})
		s.wantStock("shoe", 99, 0, 1)
		s.mustOrder("ben", line("shoe", 1))
	})
}

func TestSizesShareTheLimitOfTheirGroup(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		sizes := []string{"260", "270", "280"}
		for _, size := range sizes {
			s.item(size, `{"initial_stock": 100, "limit_per_customer": 2, "limit_group": "drop"}`)
		}
		s.order("ana", line("260", 2), line("270", 1)).Want(409, refusal("limit_reached"))

		holds := race(30, func(i int) *tilltest.Response { return s.order("ana", line(sizes[i%3], 1), heldFor(60)) })
		wantSame(t, "answers", tallyOf(holds), tally{"ok": 2, "limit_reached": 28})
	})
}

func TestEachItemOfAGroupAppliesItsOwnLimit(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("strict", `{"unlimited": true, "limit_per_customer": 1, "limit_group": "drop"}`)
		s.item("loose", `{"unlimited": true, "limit_per_customer": 3, "limit_group": "drop"}`)
		s.item("free", `{"unlimited": true, "limit_group": "drop"}`)

		s.order("ana", line("loose", 1), line("strict", 1)).Want(409, refusalOf("strict", "limit_reached"))
		s.mustOrder("ana", line("free", 9), line("strict", 1))
		s.mustOrder("ana", line("loose", 2))
		s.order("ana", line("loose", 1)).Want(409, refusalOf("loose", "limit_reached"))
	})
}

func TestReleasesAndRefundsGiveTheAllowanceBack(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 100, "limit_per_customer": 2}`)
		wantAtLimit := func() {
			s.t.Helper()
			s.order("ana", line("shoe", 1)).Want(409, refusal("limit_reached"))
		}

		cancelled := s.mustOrder("ana", line("shoe", 2), heldFor(60))
		wantAtLimit()
		s.post(cancelled+"/cancel", "").Want(200)

		sale := s.mustOrder("ana", line("shoe", 2), heldFor(60))
		s.post(sale+"/confirm", "").Want(200)
		wantAtLimit()
		s.post(sale+"/refunds", `{"lines": [{"sku": "shoe", "quantity": 1}], "restock": false}`).Want(200)
		s.mustOrder("ana", line("shoe", 1))
		wantAtLimit()
	})
}

func TestRefundFromBeforeALimitEarnsNoAllowance(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 100}`)
		sale, hold := s.mustOrder("ana", line("shoe", 3)), s.mustOrder("ana", line("shoe", 3), heldFor(60))
		s.item("shoe", `{"limit_per_customer": 1}`)

		s.refund(sale, line("shoe", 2)).Want(200)
		s.order("ana", line("shoe", 2)).Want(409, refusal("limit_reached"))
		s.mustOrder("ana", line("shoe", 1))
		s.post(sale+"/cancel", undoSale).Want(200)
		s.post(hold+"/cancel", "").Want(200)
		s.order("ana", line("shoe", 1)).Want(409, refusal("limit_reached"))
		s.wantStock("shoe", 99, 0, 1)
	})
}

func TestRefundAfterALimitIsLiftedStillFreesTheAllowance(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 100, "limit_per_customer": 1}`)
		sale := s.mustOrder("ana", line("shoe", 1))
		s.item("shoe", `{}`)
		s.mustOrder("ana", line("shoe", 5))
		s.post(sale+"/cancel", undoSale).Want(200)

		s.item("shoe", `{"limit_per_customer": 1}`)
		s.mustOrder("ana", line("shoe", 1))
		s.order("ana", line("shoe", 1)).Want(409, refusal("limit_reached"))
	})
}

func TestNewGroupStartsANewDrop(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 100, "limit_per_customer": 1, "limit_group": "spring"}`)
		spring := s.mustOrder("ana", line("shoe", 1))
		s.item("shoe", `{"limit_per_customer": 1, "limit_group": "autumn"}`)
		s.mustOrder("ana", line("shoe", 1))

		s.post(spring+"/cancel", undoSale).Want(200)
		s.order("ana", line("shoe", 1)).Want(409, refusal("limit_reached"))
		s.item("shoe", `{"limit_per_customer": 1, "limit_group": "spring"}`)
		s.mustOrder("ana", line("shoe", 1))
	})
}

func TestAllowancesWhoseNamesRunTogetherStayApart(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for _, joint := range []string{"", ":", "/", " "} {
			s.item("one", `{"unlimited": true, "limit_per_customer": 1, "limit_group": "a`+joint+`a"}`)
			s.item("two", `{"unlimited": true, "limit_per_customer": 1, "limit_group": "a"}`)
			s.mustOrder("a", line("one", 1))
			s.mustOrder("a"+joint+"a", line("two", 1))
		}
	})
}
