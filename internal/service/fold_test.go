package service_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestAServerFoldsTheRecentSalesThatAnotherLeft(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	first := stores.Serve(t)
	s := first.OpenStall(t, `{"durability": "sync"}`)
	var lines []string
	for i := range 10 {
		s.Call("PUT", fmt.Sprint("/items/", i), "", `{"name": "Tea", "price": 10, "initial_stock": 5}`).Want(201)
		lines = append(lines, fmt.Sprintf(`{"sku": "%d", "quantity": 2}`, i))
	}
	s.Call("POST", "/orders", "cart", `{"customer": "ana", "payment": "external", "lines": [`+strings.Join(lines, ",")+`]}`).Want(201)
	first.Stop()
	count := func(sql string) any { return stores.SQL(t, sql)[0][0] }
	if lists := count(`SELECT count(*) FROM till.recent_sales`); lists != int64(1) {
		t.Fatalf("the cart left %d lists", lists)
	}

	stores.SQL(t, `UPDATE till.recent_sales SET at = at - interval '1 minute'`)
	stores.Serve(t)
	tilltest.Eventually(t, "the list is folded", func() bool { return count(`SELECT count(*) FROM till.recent_sales`) == int64(0) })
	if units := count(`SELECT sum(units)::bigint FROM till.folded_units`); units != int64(20) {
		t.Errorf("%d units were folded", units)
	}
}
