package delivery_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"till/internal/service/tilltest"
)

func TestFollowersOfTwoShopsEachGetTheirOwnEventsWithoutGaps(t *testing.T) {
	t.Parallel()
	const orders = 150
	stores, server, cafe := serve(t)
	// Events too large for the cache come between those that fit.
	var lines []object
	for n := range 15 {
		sku := fmt.Sprint(strings.Repeat("x", 120), n)
		cafe.do("PUT", "", object{"name": "Sample", "price": 0, "unlimited": true}, nil, "items", sku)
		lines = append(lines, object{"sku": sku, "quantity": 1})
	}
	shops := []*store{cafe, openStore(t, server.Client, "other")}
	sizes := []int{16 + orders + 2, 1 + orders}

	var followers sync.WaitGroup
	got := make([][]string, 10)
	for i := range got {
		followers.Go(func() {
			for len(got[i]) < sizes[i%2] {
				limit := 1 + i*i*10
				page, err := shops[i%2].page(t.Context(), len(got[i]), limit, 30)
				if err != nil || len(page) == 0 || len(page) > limit {
					t.Errorf("follower %d got %d events after %d, %v", i, len(page), len(got[i]), err)
					return
				}
				for _, value := range page {
					got[i] = append(got[i], string(value))
				}
			}
		})
	}
	for half := range 2 {
		cafe.do("POST", fmt.Sprint("large-", half), object{"customer": "ana", "payment": "external", "lines": lines}, nil, "orders")
		for _, s := range shops {
			s.mustSell(half*orders/2+1, (half+1)*orders/2)
		}
	}
	followers.Wait()

	for i := range got {
		var stored, followed []string
		for _, row := range stores.SQL(t, `SELECT e.seq || e.type || e.data::text FROM till.events e
			JOIN till.shops ON number = shop WHERE id = $1 ORDER BY e.seq`, shops[i%2].id) {
			stored = append(stored, fmt.Sprint(row[0]))
		}
		for _, text := range got[i] {
			e := decode[event](t, text)
			followed = append(followed, fmt.Sprint(e.Seq, e.Type, string(e.Data)))
		}
		if !slices.Equal(followed, stored) {
			t.Errorf("the %d events of follower %d are not the ledger's %d", len(followed), i, len(stored))
		}
	}
}

// A restored ledger reuses seqs in a later epoch, so what was read before must not be served then.
func TestFollowersShareOneReadWithinAnEpoch(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	followWithoutLedger := func() *tilltest.Response {
		stores.SQL(t, `ALTER TABLE till.records RENAME TO hidden`)
		defer stores.SQL(t, `ALTER TABLE till.hidden RENAME TO records`)
		return server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/events?after=2&wait=1"})
	}
	cafe.mustSell(1, 3)
	cafe.feed()
	followWithoutLedger().Want(200, `{"data": [{"seq": 3}, {"seq": 4}]}`)
	cafe.do("POST", "", nil, nil, "rebuild")
	followWithoutLedger().Want(503)
}
