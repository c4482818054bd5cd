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
	for _, design := range []string{RowLock, ConditionalUpdate, LuaInsert} {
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

func TestTheCheckoutBaselineKeepsStockLimitsAndKeys(t *testing.T) {
	t.Parallel()
	s, err := Open(t.Context(), SQLCheckout, "", tilltest.NewStores(t).PostgresURL)
	tilltest.Must(t, err)
	defer s.Close()
	tilltest.Must(t, s.Stock(t.Context(), []scenario.Item{{SKU: "cap", Price: 3, Stock: 2, Limit: 1}, {SKU: "hat", Price: 5, Stock: 9, Limit: 9}}, 0))
	hold := func(key, customer string, want error) *orderBody {
		o := &orderBody{ID: uuid.New(), Customer: customer, HoldSeconds: 600, Lines: []orderLine{{"hat", 2}, {"cap", 1}}, PaymentReference: key}
		if err := s.hold(t.Context(), key, o); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", key, err, want)
		}
		return o
	}
	first := hold("a", "ana", nil)
	if again := hold("a", "ana", nil); again.ID != first.ID {
		t.Error("a repeat got another order")
	}
	hold("b", "ana", errLimitReached)
	hold("c", "ben", nil)
	hold("d", "cy", errSoldOut)
	tilltest.Must(t, s.confirm(t.Context(), first.ID, first))
	if err := s.confirm(t.Context(), first.ID, &orderBody{PaymentReference: "another"}); !errors.Is(err, errWrongStatus) {
		t.Errorf("a second payment: %v", err)
	}

	got, err := s.Books(t.Context())
	tilltest.Must(t, err)
	want := scenario.Books{LedgerOrders: 1, LedgerTotal: 13, Items: map[string]*scenario.ItemBooks{
		"cap": {Held: 1, Sold: 1, LedgerUnits: 1}, "hat": {Available: 5, Held: 2, Sold: 2, LedgerUnits: 2},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
