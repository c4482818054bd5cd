package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"till/internal/service/tilltest"
)

// The times of a drop. Tests begin at noon, when its line has just opened.
const (
	dropStart = "2030-01-07T13:00:00Z"
	dropTimes = `"line_opens_at": "` + noon + `", "starts_at": "` + dropStart + `"`
)

// A waiter is an order that was placed with wait_seconds.
type waiter struct{ customer, order, ticket string }

func waitingFor(seconds int) cartPart { return cartPart{"wait_seconds": seconds} }

// patiently is a wait of two hours for a hold of ten minutes.
var patiently = cartPart{"hold_seconds": 600, "wait_seconds": 7200}

var withoutKey = http.Header{"Authorization": nil}

// offerToWait sends an order that waits patiently, unless a part says otherwise.
func (s *store) offerToWait(customer string, parts ...cartPart) *tilltest.Response {
	s.t.Helper()
	return s.order(customer, append([]cartPart{patiently}, parts...)...)
}

func waiterOf(placed *tilltest.Response) waiter {
	return waiter{placed.Text("customer"), "/orders/" + placed.Text("id"), placed.Text("ticket")}
}

// join places an order that must have to wait.
func (s *store) join(customer string, parts ...cartPart) waiter {
	s.t.Helper()
	return waiterOf(s.offerToWait(customer, parts...).Want(201, `{"status": "waiting"}`))
}

// joinAll has the customers join in turn, in one batch.
func (s *store) joinAll(customers []string, parts ...cartPart) []waiter {
	s.t.Helper()
	orders := make([]cartPart, len(customers))
	for i, customer := range customers {
		body := cart(customer, append([]cartPart{patiently, {"idempotency_key": freshName("key")}}, parts...)...)
		tilltest.Must(s.t, json.Unmarshal([]byte(body), &orders[i]))
	}
	var waiters []waiter
	for _, order := range column[map[string]any](s.send("POST", "/orders/batch", asJSON(cartPart{"orders": orders})), "order") {
		if order["status"] != "waiting" {
			s.t.Fatalf("an order of the batch is not waiting: %v", order)
		}
		waiters = append(waiters, waiter{fmt.Sprint(order["customer"]), fmt.Sprint("/orders/", order["id"]), fmt.Sprint(order["ticket"])})
	}
	return waiters
}

// fans returns n customers, whose names sort as they come.
func fans(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("fan-%04d", i)
	}
	return names
}

func (s *store) leave(waiters ...waiter) {
	s.t.Helper()
	for _, w := range waiters {
		s.post(w.order+"/cancel", "").Want(200, `{"status": "cancelled", "place": null}`)
	}
}

func (s *store) addStock(sku string, units int) {
	s.t.Helper()
	s.post("/items/"+sku+"/stock", fmt.Sprintf(`{"add": %d}`, units)).Want(200)
}

func (s *store) editShoe(fields string) *tilltest.Response {
	s.t.Helper()
	return s.send("PATCH", "/items/shoe", fields).Want(200)
}

// poll reads a ticket as a visitor's page does, with no key.
func (s *store) poll(w waiter) *tilltest.Response {
	s.t.Helper()
	return s.servers[s.turn.Add(1)%2].Call(s.t, tilltest.Request{Method: "GET", Path: "/v1/tickets/" + w.ticket, Header: withoutKey})
}

func (s *store) awaitTurn(w waiter) {
	s.t.Helper()
	tilltest.Eventually(s.t, w.customer+" has a turn", func() bool { return s.poll(w).Want(200).Text("status") == "held" })
}

func (s *store) wantPlace(w waiter, place int) {
	s.t.Helper()
	s.poll(w).Want(200, fmt.Sprintf(`{"status": "waiting", "place": %d}`, place))
}

// byPlace returns the customers of a whole line, in the order that their tickets show.
func (s *store) byPlace(waiters []waiter) []string {
	s.t.Helper()
	customers := make([]string, len(waiters))
	for _, w := range waiters {
		var standing struct {
			Place int `json:"place"`
		}
		s.poll(w).Want(200, fmt.Sprintf(`{"status": "waiting", "waiting": %d}`, len(waiters))).Decode(&standing)
		if standing.Place < 1 || standing.Place > len(customers) || customers[standing.Place-1] != "" {
			s.t.Fatalf("%s has place %d, in the line %q", w.customer, standing.Place, customers)
		}
		customers[standing.Place-1] = w.customer
	}
	return customers
}

// customersOf returns whom the events of one type after a seq are about.
func (s *store) customersOf(eventType string, after int) (customers []string) {
	s.t.Helper()
	page := s.feed(after)
	orders := column[map[string]any](page, "data")
	for i, each := range column[string](page, "type") {
		if each == eventType {
			customers = append(customers, fmt.Sprint(orders[i]["customer"]))
		}
	}
	return customers
}

// wantTurns waits for as many turns after a seq as there are customers, and requires them in that order.
func (s *store) wantTurns(after int, customers ...string) {
	s.t.Helper()
	var got []string
	tilltest.Eventually(s.t, fmt.Sprint(len(customers), " turns have been given"), func() bool {
		got = s.customersOf("order.held", after)
		return len(got) >= len(customers)
	})
	wantSame(s.t, "turns", got, customers)
}

func wantShuffled(t testing.TB, what string, got, unshuffled []string) {
	t.Helper()
	if slices.Equal(got, unshuffled) {
		t.Errorf("%s is no new draw: %q", what, got)
	}
}

func (s *store) awaitEmptyLine(sku string) {
	s.t.Helper()
	tilltest.Eventually(s.t, "the line is empty", func() bool { return s.get("/items/" + sku).Want(200).Matches(`{"waiting": 0}`) })
}
