package strain_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
	"till/shop"
)

// BenchmarkManyWants fills a waitlist with orders that all differ in their choices, and all need the one seat of a
// hall. The seat then goes from each order to the next, with nothing else running. -size can lower their number.
func BenchmarkManyWants(b *testing.B) {
	const returns = 15
	for b.Loop() {
		gauges := newGauges(b)
		m := startMarket(b, gauges.Stores, tilltest.Binary(b))
		wants := min(*size, shop.MaxWants)
		holder, wantOf := m.sellOutHall(wants)

		began := time.Now()
		m.placeInBatches(0, wants, wantOf, nil)
		show(b, time.Since(began).Seconds(), fmt.Sprintf("s/joining-%d-wants", wants))
		show(b, gauges.longestScript(), "ms/longest-script-joining")

		seconds := make([]float64, returns)
		for i := range seconds {
			holder, seconds[i] = m.returnSeat(holder)
		}
		show(b, median(seconds), "s/median-turn")
		show(b, slices.Max(seconds), "s/slowest-turn")
		show(b, gauges.longestScript(), "ms/longest-script-turns")
	}
}

// sellOutHall returns the order that holds the seat, and the fields of so many orders with a want each.
func (m *market) sellOutHall(wants int) (holder string, wantOf func(n int) string) {
	m.openShop(marketPath, "async")
	m.send("PUT", marketPath+"/items/hall", `{"name": "Hall", "price": 0, "active": false, "initial_stock": 1}`, nil)
	ticket, kinds := func(kind int) string { return fmt.Sprint("ticket-", kind) }, int(math.Sqrt(float64(wants)))+1
	for kind := range 2 * kinds {
		m.send("PUT", marketPath+"/items/"+ticket(kind), `{"name": "Ticket", "price": 1, "unlimited": true, "waitlist": "gala", "uses": [`+lineOf("hall")+`]}`, nil)
	}
	hold, err := m.shop().PlaceOrder(m.b.Context(), client.NewOrder{
		Customer: "first", Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: ticket(0), Quantity: 1}}, HoldSeconds: shop.MaxHoldSeconds,
	})
	tilltest.Must(m.b, err)
	return hold.ID, func(n int) string {
		return orderFields(ticket(n%kinds)) + `, "otherwise": [{"lines": [` + lineOf(ticket(kinds+n/kinds)) + `]}]` + waitFields
	}
}

// returnSeat cancels a hold, and returns the order at the front with the time until it had its turn.
func (m *market) returnSeat(holder string) (next string, seconds float64) {
	var front struct {
		Data []client.Order `json:"data"`
	}
	m.awaitRedis()
	m.read(marketPath+"/orders?waitlist=gala&limit=1", &front)
	began := time.Now()
	_, err := m.shop().CancelOrder(m.b.Context(), holder, client.Cancellation{})
	tilltest.Must(m.b, err)
	awaitLong(m.b, "the first order has its turn", func() bool {
		var ticket client.Ticket
		m.read("/v1/tickets/"+front.Data[0].Ticket, &ticket)
		return ticket.Status == client.OrderHeld
	})
	return front.Data[0].ID, time.Since(began).Seconds()
}
