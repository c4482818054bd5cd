package server_test

import (
	"strings"
	"testing"
)

func TestABatchCreatesItemsAndReplacesNone(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		create := func(items ...string) string { return `{"items": [` + strings.Join(items, ",") + `]}` }
		const (
			hall  = `{"sku": "hall", "name": "Hall", "price": 0, "initial_stock": 4}`
			adult = `{"sku": "adult", "name": "Adult", "price": 9, "unlimited": true, "uses": [{"sku": "hall", "quantity": 1}]}`
			again = `{"sku": "again", "name": "Again", "price": 1}`
		)
		s.item("again", `{}`)
		s.send("DELETE", "/items/again", "").Want(204)
		s.send("POST", "/items", create(hall, `{"sku": "free", "name": "Free"}`)).Want(400, `{"field": "items[1].price"}`)
		s.send("POST", "/items", create()).Want(400, `{"field": "items"}`)
		s.get("/items/hall").Want(404)

		s.send("POST", "/items", create(hall, adult, again, hall)).
			Want(200, `{"data": [{"status": 201}, {"status": 201}, {"status": 201}, {"status": 412, "problem": {"code": "already_exists"}}]}`)
		s.get("/items/adult").Want(200, `{"sellable": 4}`)
		s.wantSoundBooks()
	})
}

func TestDeletionsAndAdjustmentsAreListed(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, sku := range []string{"b", "a", "b"} {
			s.item(sku, `{}`)
			s.post("/items/"+sku+"/stock", `{"add": 1, "reason": "first"}`).Want(200)
			s.post("/items/"+sku+"/stock", `{"add": 2, "reason": "second"}`).Want(200)
			s.send("DELETE", "/items/"+sku, "").Want(204)
		}
		s.get("/deleted-items").Want(200, `{"data": [{"sku": "a", "times": 1}, {"sku": "b", "times": 2}], "next": null}`)
		wantSame(t, "pages", s.pages("/deleted-items?limit=1", "sku"), [][]string{{"a"}, {"b"}})
		s.get("/items/a/adjustments").Want(200, `{"data": [{"data": {"reason": "second"}}, {"data": {"reason": "first"}}], "next": null}`)
		const adjusted = "stock.adjusted"
		wantSame(t, "pages", s.pages("/items/b/adjustments?limit=3", "type"), [][]string{{adjusted, adjusted, adjusted}, {adjusted}})
	})
}
