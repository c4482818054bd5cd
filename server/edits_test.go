package server_test

import (
	"net/http"
	"testing"

	"till/internal/service/tilltest"
)

func TestPutCanBeLimitedToCreating(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		for path, body := range map[string]string{"/items/tea": `{"name": "Tea", "price": 1}`, "/coupons/TEN": `{"percent_off": 10}`} {
			create := tilltest.Request{Method: "PUT", Path: path, Body: body, Header: http.Header{"If-None-Match": {"*"}}}
			s.call(create).Want(201)
			s.send("PATCH", path, `{"active": false}`).Want(200)
			s.call(create).Want(412, refusal("already_exists"))
			s.get(path).Want(200, `{"active": false}`)
			create.Header.Set("If-None-Match", `"etag"`)
			s.call(create).Want(400, `{"field": "If-None-Match"}`)
		}
	})
}

func TestRepeatOfAKeyedEditUndoesNothing(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		// once sends a request, lets another caller act, and requires that a repeat gets the first answer.
		once := func(method, path, body string, meanwhile func()) {
			request := tilltest.Request{Method: method, Path: path, Body: body, Key: method + path}
			first := s.call(request)
			meanwhile()
			again := s.call(request).Want(first.Status)
			wantSame(t, "the repeat of "+request.Key, []string{string(again.Body), again.Header.Get("Idempotent-Replayed")}, []string{string(first.Body), "true"})
		}
		for path, body := range map[string]string{"/items/tea": `{"name": "Tea", "price": 1}`, "/coupons/TEN": `{"percent_off": 10}`} {
			pause := func() { s.send("PATCH", path, `{"active": false}`).Want(200) }
			once("PUT", path, body, pause)
			once("PATCH", path, `{"active": true}`, pause)
			s.get(path).Want(200, `{"active": false}`)
			s.call(tilltest.Request{Method: "PATCH", Path: path, Body: `{"ends_at": null}`, Key: "PATCH" + path}).Want(422)
		}
		once("DELETE", "/items/tea", "", func() { s.item("tea", `{}`) })
		s.get("/items/tea").Want(200)

		s.topUp("ana", 3)
		for _, customer := range []string{"ana", "stranger"} {
			once("DELETE", "/customers/"+customer+"?forfeit=true", "", func() { s.topUp(customer, 5) })
			s.wantPoints(customer, 5)
		}
	})
}

func TestCouponPatchChangesOnlyWhatIsGiven(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		const path = "/coupons/TEN"
		s.send("PATCH", path, `{}`).Want(404, refusal("coupon_not_found"))
		s.send("PUT", path, `{"percent_off": 10, "max_uses": 3, "ends_at": "`+dropStart+`"}`).Want(201)
		s.send("PATCH", path, `{"active": false}`).Want(200, `{"percent_off": 10, "max_uses": 3, "active": false}`)
		s.send("PATCH", path, `{"amount_off": 5}`).Want(400, `{"field": "percent_off"}`)
		s.send("PATCH", path, `{"starts_at": "`+dropStart+`"}`).Want(400, `{"field": "ends_at"}`)
		s.send("PATCH", path, `{"amount_off": 5, "percent_off": null, "max_uses": null}`).Want(200)
		s.get(path).Want(200, `{"percent_off": null, "amount_off": 5, "max_uses": null, "active": false}`)
	})
}

func TestPointsThatHaveChangedStopAnAdjustmentAndAnErasure(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.topUp("ana", 50)
		s.post("/customers/ana/points", `{"amount": -10, "expect": 0}`).Want(409, refusal("points_changed"))
		s.post("/customers/ana/points", `{"amount": -10, "expect": 50}`).Want(200, `{"points": 40}`)
		s.send("DELETE", "/customers/ana?forfeit=true&expect=50", "").Want(409, refusal("points_changed"))
		s.wantPoints("ana", 40)
		s.send("DELETE", "/customers/ana?forfeit=true&expect=40", "").Want(200)
	})
}

func TestDebtIsWrittenOffOnlyWithForfeit(t *testing.T) {
	eachDeciderFrom(t, noon, `{"earn_basis_points": 5000}`, func(_ *testing.T, s *store) {
		s.item("tea", `{"unlimited": true}`)
		sale := s.mustOrder("ana", line("tea", 1))
		s.topUp("ana", -10)
		s.refund(sale, line("tea", 1)).Want(200)
		s.send("DELETE", "/customers/ana", "").Want(409, refusal("in_use"))
		s.get("/customers/ana").Want(200, `{"points_owed": 10}`)
		s.send("DELETE", "/customers/ana?forfeit=true", "").Want(200)
	})
}

func TestPutKeepsTheTermsThatOrdersWaitOn(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		const terms = `{"name": "Shoe", "price": 20, "max_held": 2, "limit_per_customer": 1, "limit_group": "drop", ` + dropTimes + `}`
		s.send("PUT", "/items/shoe", terms).Want(201)
		s.join("ana", line("shoe", 1))
		for _, without := range []string{`"max_held"`, `"limit_per_customer"`, `"limit_group"`, `"line_opens_at"`, `"line_opens_at": null, "starts_at"`} {
			s.send("PUT", "/items/shoe", s.merge(s.object(terms), `{`+without+`: null}`)).Want(409, refusalOf("shoe", "in_use"))
		}
		s.send("PUT", "/items/shoe", terms).Want(200)
		s.editShoe(`{"max_held": null}`).Want(200, `{"max_held": null}`)
	})
}
