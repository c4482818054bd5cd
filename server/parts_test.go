package server_test

import (
	"fmt"
	"testing"
)

const usesHall = `{"unlimited": true, "uses": [{"sku": "hall", "quantity": 1}]}`

func shortOfHall(sku, code string) string {
	return asJSON(map[string]string{"code": code, "sku": sku, "part": "hall"})
}

func TestTicketTypesShareAHall(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("hall", `{"initial_stock": 5, "active": false, "limit_per_customer": 1}`)
		s.item("adult", usesHall)
		s.item("child", usesHall)
		s.item("couple", `{"initial_stock": 9, "uses": [{"sku": "hall", "quantity": 2}]}`)
		s.get("/items/couple").Want(200, `{"available": 9, "sellable": 2, "purchasable": true}`)

		s.order("ana", line("adult", 3), line("child", 3)).Want(409, shortOfHall("adult", "sold_out"))
		family := s.mustOrder("ana", line("adult", 1), line("child", 1))
		pair := s.mustOrder("ben", line("couple", 1), heldFor(60))
		s.get(pair).Want(200, `{"lines": [{"sku": "couple", "uses": [{"sku": "hall", "quantity": 2}]}]}`)
		s.wantStock("hall", 1, 2, 2)
		s.order("eve", line("couple", 1)).Want(409, shortOfHall("couple", "sold_out"))
		listed := `{"data": [{"sku": "adult", "available": null, "sellable": 1, "purchasable": true}, {"sku": "child"},
			{"sku": "couple", "available": 8, "sellable": 0, "purchasable": false}, {"sku": "hall", "sellable": 1}]}`
		s.get("/items").Want(200, listed)
		s.get("/items?q=coup").Want(200, `{"data": [{"sku": "couple", "sellable": 0}]}`)
		wantSame(t, "ranked", column[string](s.get("/ranking"), "sku"), []string{"adult", "child"})

		// Each gives back what it took, whatever the items say by now.
		s.send("PATCH", "/items/couple", `{"uses": null}`).Want(200, `{"uses": null, "sellable": 8}`)
		s.send("PATCH", "/items/adult", `{"uses": [{"sku": "hall", "quantity": 3}]}`).Want(200, `{"sellable": 0}`)
		s.post(pair+"/cancel", `{}`).Want(200, `{"status": "cancelled"}`)
		s.refund(family, line("adult", 1)).Want(200, `{}`)
		s.wantStock("hall", 4, 0, 1)
		s.wantSoundBooks()
	})
}

func TestPartsExistAndAreNeverNested(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		uses := func(sku, part string) string {
			return fmt.Sprintf(`{"name": %q, "price": 1, "uses": [{"sku": %q, "quantity": 1}]}`, sku, part)
		}
		s.send("PUT", "/items/adult", uses("adult", "hall")).Want(404, refusalOf("hall", "item_not_found"))
		s.send("PUT", "/items/adult", uses("adult", "adult")).Want(409, refusalOf("adult", "in_use"))
		s.item("hall", `{}`)
		s.item("town", `{}`)
		s.item("adult", usesHall)
		s.send("PUT", "/items/tour", uses("tour", "adult")).Want(409, refusalOf("adult", "in_use"))
		s.send("PUT", "/items/hall", uses("hall", "town")).Want(409, refusalOf("hall", "in_use"))
		s.send("DELETE", "/items/hall", "").Want(409, refusalOf("hall", "in_use"))
		s.send("PUT", "/items/adult", `{"name": "By an older program", "price": 1}`).Want(200, `{"uses": [{"sku": "hall"}]}`)
		for body, field := range map[string]string{
			`[]`: "uses", `[{"sku": "hall"}]`: "uses[0].quantity", `[{"sku": "hall", "quantity": 1001}]`: "uses[0].quantity",
			`[{"sku": "hall", "quantity": 1}, {"sku": "hall", "quantity": 1}]`: "uses[1].sku",
		} {
			s.send("PATCH", "/items/adult", `{"uses": `+body+`}`).Want(400, asJSON(map[string]string{"field": field}))
		}
		s.wantSoundBooks()
	})
}

func TestARefundGivesNothingToAnotherItemWithAPartsSKU(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("hall", `{"initial_stock": 5}`)
		s.item("adult", usesHall)
		sale := s.mustOrder("ana", line("adult", 2))
		s.send("DELETE", "/items/adult", "")
		s.refund(sale, line("adult", 1)).Want(200, `{}`)
		s.wantStock("hall", 4, 0, 1)
		wantSame(t, "the deletion of a part that nothing uses", s.send("DELETE", "/items/hall", "").Status, 204)
		s.item("hall", `{"initial_stock": 7}`)
		s.refund(sale, line("adult", 1)).Want(200, `{"status": "refunded"}`)
		s.wantStock("hall", 7, 0, 0)
		s.wantSoundBooks()
	})
}

func TestNoItemSellsWhatThoseWhoWaitForItsPartAreOwed(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		waits := cartPart{"wait_seconds": 600}
		s.item("hall", `{"initial_stock": 3, "max_held": 1}`)
		s.item("adult", usesHall)
		first := s.mustOrder("ana", line("adult", 1), heldFor(60))
		s.order("eve", line("adult", 1), heldFor(60)).Want(409, shortOfHall("adult", "must_wait"))
		waiting := s.mustOrder("ben", line("hall", 1), heldFor(60), waits)
		s.get(waiting).Want(200, `{"status": "waiting", "choice": null}`)
		s.order("eve", line("adult", 1)).Want(409, shortOfHall("adult", "must_wait"))
		s.post(first+"/confirm", `{}`).Want(200, `{"status": "confirmed"}`)
		s.order("eve", line("adult", 1)).Want(201, `{}`)
		s.get(waiting).Want(200, `{"status": "held", "choice": 0}`)
		s.wantSoundBooks()
	})
}

func TestTheLargestCartOfPartsIsHeldAndGivenBack(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		var parts, bundles, lines []cartPart
		for i := range 100 {
			var uses []cartPart
			for j := range 10 {
				sku := fmt.Sprint("part-", i, "-", j)
				parts, uses = append(parts, cartPart{"sku": sku, "name": sku, "price": 0, "initial_stock": 1000}), append(uses, line(sku, 1000))
			}
			sku := fmt.Sprint("bundle-", i)
			bundles, lines = append(bundles, cartPart{"sku": sku, "name": sku, "price": 1, "unlimited": true, "uses": uses}), append(lines, line(sku, 1))
		}
		s.send("POST", "/items", asJSON(cartPart{"items": parts})).Want(200)
		s.send("POST", "/items", asJSON(cartPart{"items": bundles})).Want(200)
		hold := s.mustOrder("ana", append(lines, heldFor(60))...)
		s.wantStock("part-99-9", 0, 1000, 0)
		s.post(hold+"/cancel", `{}`).Want(200)
		s.wantStock("part-99-9", 1000, 0, 0)
		s.wantSoundBooks()
	})
}
