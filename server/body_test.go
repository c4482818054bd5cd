package server

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/valyala/fasthttp"

	"till/shop"
)

// FuzzBody needs no stores, so it tries far more bodies than FuzzRequest. A refusal must be a
// readable problem, an item must survive being stored, and a cart must be within its limits.
func FuzzBody(f *testing.F) {
	f.Add(`{"name": "차", "price": 20, "product": "p", "limit_group": "g", "restock_to": 1, "held": [null]}`)
	f.Add(`{"name": "a", "price": 0, "starts_at": "0000-01-01T09:00:00+09:00", "ends_at": "9999-12-31T23:59:59.999Z"}`)
	f.Add(`{"lines": [{"sku": "a", "quantity": 999999}, {"sku": "b", "quantity": 1}, {"sku": "\u0061", "quantity": 1}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		var (
			item       itemBody
			definition shop.Definition
			stored     shop.Definition
			cart       struct {
				Lines []shop.Quantity `json:"lines"`
			}
		)
		if accepts(t, body, &item, func(c *call) { definition = item.check(c, "tea") }) {
			text, err := json.Marshal(definition)
			if err != nil || json.Unmarshal(text, &stored) != nil || !reflect.DeepEqual(stored, definition) {
				t.Errorf("%+v is stored as %s (%v)", definition, text, err)
			}
		}
		if accepts(t, body, &cart, func(c *call) { cart.Lines = c.lines("lines", cart.Lines) }) {
			seen := map[string]bool{"": true}
			for _, line := range cart.Lines {
				if seen[line.SKU] || line.Quantity < 1 || line.Quantity > shop.MaxQuantity {
					t.Errorf("took the lines %+v", cart.Lines)
				}
				seen[line.SKU] = true
			}
		}
	})
}

func accepts(t *testing.T, body string, into any, check func(*call)) bool {
	t.Helper()
	c := newCall(&fasthttp.RequestCtx{})
	c.http.Request.SetBodyString(body)
	c.decode(into)
	if check(c); c.ok() {
		return true
	}
	c.invalid.write(c.http)
	var told problem
	if err := json.Unmarshal(c.http.Response.Body(), &told); err != nil || told.Status != 400 || told.Detail == "" {
		t.Errorf("refused with %s (%v)", c.http.Response.Body(), err)
	}
	return false
}
