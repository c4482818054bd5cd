package baseline

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"till/bench/internal/scenario"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

// A baseline that cut corners would be quick for the wrong reason.
func TestEachBaselineSellsCorrectly(t *testing.T) {
	for design := range poolSizes {
		t.Run(design, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			s, err := Open(t.Context(), design, stores.Redis.URL(), stores.PostgresURL)
			tilltest.Must(t, err)
			defer s.Close()
			items := []scenario.Item{{SKU: "hot", Price: 7, Stock: 10}, {SKU: "dear", Price: scenario.OpeningPoints + 1, Stock: 1}}
			tilltest.Must(t, s.Stock(t.Context(), items, 3))
			buy := func(key, customer, sku string) (uuid.UUID, error) {
				o := order{id: uuid.New(), key: key, customer: customer, sku: sku, quantity: 1}
				err := s.sell(t.Context(), &o)
				return o.id, err
			}

			for _, customer := range []string{scenario.Customer(0), "stranger"} {
				if _, err := buy("too dear", customer, "dear"); !errors.Is(err, errInsufficientPoints) {
					t.Errorf("%s without the points: %v", customer, err)
				}
			}
			const buyers = 30
			var ids [buyers][2]uuid.UUID
			var crowd sync.WaitGroup
			for n := range 2 * buyers {
				crowd.Go(func() {
					if id, err := buy(fmt.Sprint(n/2), scenario.Customer(n/2%3), "hot"); err == nil {
						ids[n/2][n%2] = id
					} else if !errors.Is(err, errSoldOut) {
						t.Error(err)
					}
				})
			}
			crowd.Wait()
			for buyer, copies := range ids {
				if copies[0] != copies[1] {
					t.Errorf("buyer %d got two answers: %v", buyer, copies)
				}
			}

			got, err := s.Books(t.Context())
			tilltest.Must(t, err)
			want := scenario.Books{
				Items:  map[string]*scenario.ItemBooks{"hot": {Sold: 10, LedgerUnits: 10}, "dear": {Available: 1}},
				Points: 3*scenario.OpeningPoints - 70, LedgerOrders: 10, LedgerTotal: 70,
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
