package catalogue

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
	"till/shop"
)

func TestCouponImport(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.mustImport("sku,name,price,unlimited\ntea,Tea,500,yes\n\"a,b\",Pair,1,yes", 2, 0, 0)
	s.reopen()
	var notes strings.Builder
	plan := func(text string, created, updated, unchanged int) *Plan {
		t.Helper()
		plan, err := s.PlanCoupons(t.Context(), Source{File: strings.NewReader(text), Notes: &notes, Decimals: new(2)})
		tilltest.Must(t, err)
		if plan.Created != created || plan.Updated != updated || plan.Unchanged != unchanged {
			t.Fatalf("%q gave %+v", text, plan)
		}
		return plan
	}
	const file = "Code;Percent off;Amount off;SKUs;Min total;Max uses;Ends at\n spring ;10%;;tea, bun|tea;4,5;100;2027-04-01\n'007;;2,50;a,b;;;"
	tilltest.Must(t, s.Apply(t.Context(), plan(file, 2, 0, 0), noProgress))
	wantNotes(t, notes.String(), `row 2: no item has the SKU "bun"`, "before that day starts")
	s.call("GET", "/coupons/SPRING", "", "").Want(200,
		`{"percent_off": 10, "amount_off": null, "skus": ["tea", "bun"], "min_total": 450, "max_uses": 100, "ends_at": "2027-03-31T15:00:00Z", "active": true}`)
	s.call("GET", "/coupons/007", "", "").Want(200, `{"amount_off": 250, "skus": ["a,b"], "min_total": null}`)
	s.call("POST", "/orders", "use", `{"customer": "ana", "payment": "external", "coupon": "spring", "lines": [{"sku": "tea", "quantity": 1}]}`).Want(201)
	plan(file, 0, 0, 2)

	update := plan("code,max_uses\nSpring,5", 0, 1, 0)
	s.call("PUT", "/coupons/SPRING", "", `{"percent_off": 20, "active": false}`).Want(200)
	tilltest.Must(t, s.Apply(t.Context(), update, noProgress))
	s.call("GET", "/coupons/SPRING", "", "").Want(200, `{"percent_off": 20, "active": false, "max_uses": 5, "uses": 1}`)

	var manySKUs strings.Builder
	for i := range shop.MaxCouponSKUs + 1 {
		fmt.Fprint(&manySKUs, "sku-", i, "|")
	}
	for text, want := range map[string]string{
		"code,percent_off\nA B,1":                         `row 2, column code: "A B" is not 1 to 64 letters`,
		"code,percent_off\na,1\nA,2":                      `"A" is also in row 2`,
		"code,percent_off\na,0.1":                         "not a whole percentage",
		"code,percent_off\na,101":                         "not a whole percentage",
		"code,amount_off\na,2.50":                         "--decimals",
		"code,amount_off\nspring,1":                       "would have both",
		"code,max_uses\nnew,1":                            "needs percent_off or amount_off",
		"code,starts_at,ends_at\n007,2027-02-01,2027-1-1": "is not after starts_at",
		"code,skus\n007,|":                                "has no SKU",
		"code,skus\n007," + manySKUs.String():             "more than 100 SKUs",
		"sku,name\na,A":                                   "header with code",
	} {
		_, err := s.PlanCoupons(t.Context(), fileOf(text))
		wantError(t, text, err, want)
	}
}
