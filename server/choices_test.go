package server_test

import (
	"slices"
	"strings"
	"testing"
)

func orElse(lines ...cartPart) cartPart {
	var choices []any
	for _, each := range lines {
		choices = append(choices, cartPart{"lines": []cartPart{each}})
	}
	return cartPart{"otherwise": choices}
}

func claiming(key string, most int) cartPart {
	return cartPart{"claims": []cartPart{{"key": key, "max": most}}}
}

func TestAnOrderTakesTheFirstOfItsChoicesThatPasses(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("41", `{"initial_stock": 9, "active": false}`)
		s.item("42", `{"initial_stock": 1, "price": 10}`)
		s.item("43", `{"initial_stock": 2, "price": 12}`)
		others := orElse(line("41", 1), line("43", 1))
		s.order("ana", line("42", 1), orElse(line("44", 1))).Want(404, refusalOf("44", "item_not_found"))
		first := "/orders/" + s.order("ana", line("42", 1), others).Want(201, `{"choice": 0, "total": 10}`).Text("id")
		s.order("ben", line("42", 1), others, cartPart{"expected_total": 10}).Want(409, refusalOf("42", "sold_out"))

		held := cart("ben", line("42", 1), others, heldFor(60))
		second := `{"choice": 2, "total": 12, "lines": [{"sku": "43"}]}`
		id := s.postAs("again", "/orders", held).Want(201, second).Text("id")
		s.post("/orders/"+id+"/confirm", `{}`).Want(200, second)
		s.postAs("again", "/orders", held).Want(201, second)
		s.postAs("again", "/orders", cart("ben", line("42", 1), heldFor(60))).Want(422, refusal("key_reused"))

		s.order("ana", line("41", 1), orElse(line("43", 1)), replacing(first, line("42", 1))).Want(201, `{"choice": 1}`)
		s.order("eve", line("41", 1), orElse(line("43", 1))).Want(409, refusalOf("41", "not_on_sale"))
		s.order("eve", line("42", 1), others, heldFor(9), cartPart{"wait_seconds": 9}).Want(409, refusal("cannot_wait"))
		s.order("eve", line("42", 1), orElse(slices.Repeat([]cartPart{line("43", 1)}, 11)...)).Want(400, `{"field": "otherwise"}`)
		s.order("eve", line("42", 1), orElse(line("43", 0))).Want(400, `{"field": "otherwise[0].lines[0].quantity"}`)
		s.wantStock("42", 1, 0, 0)
		s.wantStock("43", 0, 0, 2)
		s.wantSoundBooks()
	})
}

func TestAClaimCountsOrdersOfAnyCustomer(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		const card = "4242-4242-4242"
		claim, usedUp := claiming(card, 2), `{"code": "limit_reached", "claim": "`+card+`"}`
		s.item("shoe", `{"initial_stock": 99}`)
		hold, sale := s.mustOrder("ana", line("shoe", 5), claim, heldFor(60)), s.mustOrder("ben", line("shoe", 2), claim)
		s.order("eve", line("shoe", 1), claim).Want(409, usedUp)
		s.refund(sale, line("shoe", 1)).Want(200, `{}`)
		s.order("eve", line("shoe", 1), claim).Want(409, usedUp)

		s.refund(sale, line("shoe", 1)).Want(200, `{"status": "refunded"}`)
		s.post(hold+"/cancel", `{}`).Want(200, `{}`)
		exchanged := s.mustOrder("eve", line("shoe", 1), claim)
		s.mustOrder("gus", line("shoe", 1), claim)
		s.order("eve", line("shoe", 1), replacing(exchanged, line("shoe", 1))).Want(201, `{}`)
		s.send("DELETE", "/customers/gus?forfeit=true", "").Want(200, `{}`)
		s.order("gus", line("shoe", 1), claim).Want(409, usedUp)

		waits := cartPart{"wait_seconds": 60, "hold_seconds": 60}
		s.order("ana", line("shoe", 1), claiming("staff", 11), waits).Want(409, refusal("cannot_wait"))
		s.item("rare", `{"initial_stock": 0}`)
		s.order("ana", line("rare", 1), cartPart{"claims": []cartPart{{"key": "invitation"}}}, waits).Want(201, `{"status": "waiting"}`)
		s.order("ben", line("rare", 1), claiming("invitation", 1), waits).Want(409, `{"claim": "invitation"}`)
		s.order("ana", line("shoe", 1), cartPart{"claims": []cartPart{{"key": "a"}, {"key": "a"}}}).Want(400, `{"field": "claims[1].key"}`)
		s.wantSoundBooks()
		if feed := string(s.feed(0).Body); strings.Contains(feed, card) || strings.Contains(feed, "claims") {
			t.Errorf("the feed shows a claim: %s", feed)
		}
	})
}
