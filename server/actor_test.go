package server_test

import (
	"fmt"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestEventNamesTheKeyThatCausedIt(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		sellerID, seller := s.issueKey("sell")
		cashierID, cashier := s.issueKey("points")
		as := func(secret, path, body string) *tilltest.Response {
			return s.call(tilltest.Request{Method: "POST", Path: path, Bearer: secret, Key: freshName("key"), Body: body})
		}
		s.item("shoe", `{"initial_stock": 1}`)
		as(cashier, "/customers/ana/points", `{"amount": 5}`).Want(200)
		order := "/orders/" + as(seller, "/orders", cart("ana", line("shoe", 1))).Want(201).Text("id")
		as(seller, "/orders/batch", `{"orders": [`+cart("ben", line("shoe", 1), patiently, cartPart{"idempotency_key": "k"})+`]}`).Want(200)
		as(cashier, order+"/cancel", undoSale).Want(200)
		s.wantTurns(0, "ben")
		s.clock.Advance(10 * time.Minute)
		s.wantStock("shoe", 1, 0, 0)

		s.feed(0).Want(200, fmt.Sprintf(`{"data": [
			{"type": "item.saved", "actor": "admin"}, {"type": "points.adjusted", "actor": %[1]q},
			{"type": "order.confirmed", "actor": %[2]q}, {"type": "order.waiting", "actor": %[2]q},
			{"type": "order.refunded", "actor": %[1]q}, {"type": "order.held", "actor": null},
			{"type": "order.expired", "actor": null}]}`, cashierID, sellerID))
		s.get(order+"/events").Want(200, fmt.Sprintf(`{"data": [{"actor": %q}, {"actor": %q}]}`, sellerID, cashierID))
	})
}

// Orders with the same terms share a command in their batch, but not an actor.
func TestOrdersThatArriveTogetherKeepTheirOwnActors(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		var ids, secrets [3]string
		for i := range ids {
			ids[i], secrets[i] = s.issueKey("sell")
		}
		wantSame(t, "answers", tallyOf(race(30, func(i int) *tilltest.Response {
			return s.call(tilltest.Request{Method: "POST", Path: "/orders", Bearer: secrets[i%3], Key: fmt.Sprint(i), Body: cart(ids[i%3], line("tea", 1))})
		})), tally{"ok": 30})
		wantSame(t, "actors", column[string](s.feed(1), "actor"), s.customersOf("order.confirmed", 1))
	})
}
