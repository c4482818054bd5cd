package server_test

import (
	"fmt"
	"testing"

	"till/internal/service/tilltest"
)

// itemWithNoDefaults has a value other than the default in every field.
const itemWithNoDefaults = `{"name": "Shoe", "price": 20, "product": "runner", "initial_stock": 5, "unlimited": true, "active": false,
	"limit_per_customer": 2, "limit_group": "drop", "ends_at": "2030-01-08T00:00:00Z", "restock_to": 9, "max_held": 3, ` + dropTimes + `}`

func TestPatchChangesOnlyTheFieldsGiven(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		var want map[string]any
		s.send("PUT", "/items/shoe", itemWithNoDefaults).Want(201).Decode(&want)
		s.editShoe(`{}`).Want(200, asJSON(want))
		s.editShoe(`{"sku": "boot", "available": 1, "held": 1, "sold": 1, "purchasable": true, "waiting": 1, "turns": 1}`).Want(200, asJSON(want))
		before := s.committed()
		changes := []string{
			`{"name": "Boot"}`, `{"price": 0}`, `{"product": "walker"}`, `{"initial_stock": 1}`, `{"limit_per_customer": 1}`,
			`{"limit_group": "other"}`, `{"starts_at": "2030-01-07T14:00:00Z"}`, `{"ends_at": "2030-01-09T00:00:00Z"}`,
			`{"line_opens_at": "2030-01-07T13:30:00Z"}`, `{"restock_to": 1}`, `{"max_held": 1}`, `{"active": true}`,
		}
		for _, change := range changes {
			s.editShoe(change).Want(200, s.merge(want, change))
		}
		s.editShoe(`{"unlimited": false}`).Want(200, s.merge(want, `{"unlimited": false, "available": 5, "sellable": 5}`))
		s.get("/items/shoe").Want(200, asJSON(want))
		s.feed(before+len(changes)).Want(200, `{"data": [{"type": "item.saved", "data": {"name": "Boot", "unlimited": false}}]}`)
		wantSame(t, "items of the new product", column[string](s.get("/items?product=walker"), "sku"), []string{"shoe"})
	})
}

func TestPatchWithNullClearsAField(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.send("PUT", "/items/shoe", itemWithNoDefaults).Want(201)
		cleared := s.editShoe(`{"product": null, "initial_stock": null, "unlimited": null, "active": null, "limit_per_customer": null,
			"limit_group": null, "starts_at": null, "ends_at": null, "restock_to": null, "max_held": null, "line_opens_at": null}`)
		s.send("PUT", "/items/shoe", `{"name": "Shoe", "price": 20}`).Want(200, string(cleared.Body))
	})
}

func TestRefusedPatchChangesNothing(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		saved := s.send("PUT", "/items/shoe", itemWithNoDefaults).Want(201)
		s.send("PATCH", "/items/boot", `{"name": "Boot", "price": 1}`).Want(404, refusal("item_not_found"))
		for change, field := range map[string]string{
			`{"name": null}`: "name", `{"price": null}`: "price", `{"name": ""}`: "name", `{"price": -1}`: "price", `{"colour": null}`: "colour",
			// These are wrong only beside what is stored.
			`{"price": 1, "ends_at": "` + noon + `"}`:            "ends_at",
			`{"price": 1, "starts_at": null}`:                    "line_opens_at",
			`{"price": 1, "line_opens_at": "` + dropStart + `"}`: "line_opens_at",
		} {
			s.send("PATCH", "/items/shoe", change).Want(400, `{"code": "invalid_request", "field": "`+field+`"}`)
		}
		s.get("/items/shoe").Want(200, string(saved.Body))
		wantSame(t, "events", s.committed(), 1)
	})
}

func TestRacingPatchesLoseNoField(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{}`)
		fields := []string{"price", "limit_per_customer", "restock_to", "max_held"}
		for round := 1; round <= 3; round++ {
			change := func(i int) string { return fmt.Sprintf(`{%q: %d}`, fields[i], round) }
			answers := race(len(fields), func(i int) *tilltest.Response { return s.send("PATCH", "/items/shoe", change(i)) })
			wantSame(t, "answers", tallyOf(answers), tally{"ok": len(fields)})
			s.get("/items/shoe").Want(200, change(0), change(1), change(2), change(3))
		}
	})
}
