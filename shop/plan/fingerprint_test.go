package plan

import (
	"testing"

	"till/shop"

	"github.com/google/uuid"
)

func TestEveryValueIsInTheFingerprint(t *testing.T) {
	one, two, zero := []shop.Quantity{{SKU: "a", Quantity: 1}}, []shop.Quantity{{SKU: "a", Quantity: 2}}, new(int64(0))
	seen := map[int64]KeyedCommand{}
	for _, command := range []KeyedCommand{
		&PlaceOrder{}, &PlaceOrder{Buyer: Buyer{Customer: "x"}}, &PlaceOrder{Buyer: Buyer{Reference: "x"}},
		&PlaceOrder{Buyer: Buyer{PaymentReference: "x"}}, &PlaceOrder{Coupon: "x"}, &PlaceOrder{Points: 1}, &PlaceOrder{WaitSeconds: 1},
		&ExchangeOrder{}, &ExchangeOrder{RefundOrder: RefundOrder{Lines: one}}, &ExchangeOrder{New: PlaceOrder{Lines: one}}, &ExchangeOrder{New: PlaceOrder{Buyer: Buyer{Customer: "x"}}},
		&RefundOrder{Total: 1}, &RefundOrder{ExpectedTotal: zero}, &PlaceOrder{Lines: one}, &PlaceOrder{Lines: two},
		&PlaceOrder{Lines: []shop.Quantity{{SKU: "b", Quantity: 1}}}, &PlaceOrder{Payment: shop.Points}, &PlaceOrder{HoldSeconds: 1}, &PlaceOrder{ExpectedTotal: zero},
		&RefundOrder{}, &RefundOrder{OrderTarget: OrderTarget{ID: uuid.Max}}, &RefundOrder{Lines: one}, &RefundOrder{Restock: true},
		&RefundOrder{Reason: "x"}, &AdjustStock{}, &AdjustStock{SKU: "x"}, &AdjustStock{Add: 1}, &AdjustStock{Set: zero},
		&AdjustStock{Expect: zero}, &AdjustStock{Reason: "x"}, &AdjustPoints{}, &AdjustPoints{Customer: "x"},
		&AdjustPoints{Amount: 1}, &AdjustPoints{Amount: -1}, &AdjustPoints{Reason: "x"},
	} {
		fingerprint := Keyed("key", command).Key.Fingerprint
		if other := seen[fingerprint]; other != nil {
			t.Errorf("%#v and %#v have one fingerprint", command, other)
		}
		seen[fingerprint] = command
	}
	first, repeat := &PlaceOrder{Buyer: Buyer{ID: uuid.New()}}, &PlaceOrder{Buyer: Buyer{ID: uuid.New()}}
	if Keyed("key", first).Key != Keyed("key", repeat).Key {
		t.Error("a repeat, which gets a new order id, is taken for another request")
	}
}
