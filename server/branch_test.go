package server_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"till/internal/service/tilltest"
)

// A branch is a store as a key with a location sees it.
type branch struct {
	*store
	secret string
}

func (s *store) branch(location string) branch {
	s.t.Helper()
	return branch{s, s.post("/keys", `{"scope": "manage", "location": "`+location+`"}`).Want(201, `{"location": "`+location+`"}`).Text("secret")}
}

func (b branch) ask(method, path, key, body string) *tilltest.Response {
	b.t.Helper()
	return b.call(tilltest.Request{Method: method, Path: path, Key: key, Body: body, Bearer: b.secret})
}

// A route that is added later is closed to branches, until someone opens it here too.
func TestABranchsKeyOnEveryRoute(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.chain(`{}`)
	north := s.branch("north")
	isOpen := regexp.MustCompile(`^GET /(healthz|readyz|openapi.yaml|console.*|v1/tickets/.*|v1/key|v1/shops/{shop})$|` +
		`^GET /v1/shops/{shop}/(locations(/{id})?|items(/{sku}(/locations|/adjustments)?)?|customers/{customer}(/statement)?|` +
		`orders(/{id}(/events)?)?|refunds|ranking|sales)$|` +
		`^POST /v1/shops/{shop}/(items/{sku}/stock|customers/{customer}/points|orders(/batch|/{id}/(confirm|extend|cancel|refunds))?)$`).MatchString
	document, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	tilltest.Must(t, err)
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			sent := regexp.MustCompile(`{\w+}`).ReplaceAllString(strings.Replace(path, "{shop}", s.id, 1), "north")
			answer := s.servers[0].Call(t, tilltest.Request{Method: method, Path: sent, Bearer: north.secret})
			if (answer.Status != 403) != isOpen(method+" "+path) {
				t.Errorf("%s %s got %d", method, path, answer.Status)
			}
		}
	}
}

func TestABranchsKeyKeepsToItsLocation(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.chain(`{}`)
		s.item("mug", `{"initial_stock": 1}`)
		s.post("/keys", `{"scope": "sell", "location": "west"}`).Want(404, refusal("location_not_found"))
		north, south := s.branch("north"), s.branch("south")
		var orders []string
		for _, till := range []branch{north, south} { // Each counts its receipts from 1.
			till.ask("POST", "/items/latte/stock", "delivery", `{"add": 5}`).Want(200, `{"available": 5}`)
			placed := till.ask("POST", "/orders", "1", cart("ana", line("latte", 2), heldFor(60))).Want(201)
			wantSame(t, "a repeat", till.ask("POST", "/orders", "1", cart("ana", line("latte", 2), heldFor(60))).Text("id"), placed.Text("id"))
			orders = append(orders, "/orders/"+placed.Text("id"))
		}
		ours, theirs, nobodys := orders[0], orders[1], s.mustOrder("ana", line("mug", 1))
		refund := `{"lines": [{"sku": "latte", "quantity": 1}]`
		north.ask("POST", ours+"/confirm", "", `{}`).Want(200, `{"status": "confirmed", "location": "north"}`)
		for _, request := range [][3]string{
			{"GET", theirs}, {"GET", nobodys}, {"GET", theirs + "/events"}, {"GET", "/orders?location=south"}, {"GET", "/locations/south"},
			{"GET", "/items?location=south"}, {"GET", "/sales?location=south"}, {"GET", "/orders?waitlist=latte"},
			{"POST", theirs + "/confirm", `{}`}, {"POST", theirs + "/cancel", `{}`}, {"POST", theirs + "/extend", `{"hold_seconds": 9}`},
			{"POST", nobodys + "/refunds", `{"total": 1}`}, {"POST", ours + "/refunds", refund + `, "location": "south"}`},
			{"POST", "/orders", cart("ana", line("latte", 1), at("south"))},
			{"POST", "/orders", cart("ana", line("latte", 1), cartPart{"otherwise": []cartPart{at("south")}})},
			{"POST", "/orders", cart("ana", line("latte", 1), replacing(nobodys, line("mug", 1)))},
			{"POST", "/items/latte/stock", `{"add": 1, "from": "south"}`}, {"POST", "/items/mug/stock", `{"add": 1}`},
		} {
			north.ask(request[0], request[1], freshName("key"), request[2]).Want(403, refusal("forbidden"))
		}
		batch := `{"orders": [` + s.merge(s.object(cart("ben", line("latte", 1), at("south"))), `{"idempotency_key": "2"}`) + `, ` +
			s.merge(s.object(cart("ben", line("latte", 1))), `{"idempotency_key": "3"}`) + `]}`
		north.ask("POST", "/orders/batch", "", batch).Want(200, `{"data": [{"status": 403}, {"order": {"location": "north"}}]}`)
		north.ask("POST", ours+"/refunds", "4", refund+`}`).Want(200)

		north.ask("GET", "/orders?customer=ana", "", "").Want(200, `{"data": [{"location": "north"}]}`)
		south.ask("GET", "/orders?idempotency_key=1", "", "").Want(200, `{"data": [{"location": "south", "status": "held"}]}`)
		s.get("/orders?idempotency_key=1&location=north").Want(200, `{"data": [{"location": "north"}]}`)
		south.ask("GET", "/refunds", "", "").Want(200, `{"data": []}`)
		south.ask("GET", "/sales?group_by=location", "", "").Want(200, `{"data": []}`)
		south.ask("GET", "/items/latte/locations", "", "").Want(200, `{"data": [{"location": "south", "available": 3}]}`)
		south.ask("GET", "/items/latte/adjustments", "", "").Want(200, `{"data": [{"data": {"location": "south"}}]}`)
		s.wantAvailable("latte", 3, 3, 0)
	})
}
