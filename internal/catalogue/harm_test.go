package catalogue

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func (p *Preview) harms() string {
	var text strings.Builder
	p.Harms.WriteNotes(&text)
	return text.String()
}

func TestAnImportNamesTheHarmThatItWouldDo(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "drop")
	s.mustImport("sku,name,price,stock,active,limit_per_customer,limit_per_order,starts_at\nshoe,Shoe,18000,10,no,1,1,2099-01-01\ngone,Gone,5,3,,,,", 2, 0, 0)
	s.call("DELETE", "/items/gone", "", "").Want(204)
	s.call("PUT", "/coupons/HALF", "", `{"percent_off": 50, "max_uses": 1, "active": false}`).Want(201)
	s.reopen()
	for text, want := range map[string]string{
		"sku,price,name\nshoe,17000,Runner":      "",
		"sku,limit_per_customer\nshoe,2":         "",
		"sku,active\nshoe,":                      "would go on sale",
		"sku,limit_per_customer\nshoe,":          "lose their limit_per_customer",
		"sku,limit_per_order\nshoe,":             "lose their limit_per_order",
		"sku,limit_group\nshoe,other":            "afresh",
		"sku,starts_at\nshoe,":                   "lose their starts_at",
		"sku,starts_at\nshoe,2020-01-01":         "start at once",
		"sku,unlimited\nshoe,yes":                "become unlimited",
		"sku,price\nshoe,180":                    `"shoe", from 18000 to 180`,
		"sku,price\nshoe,180000":                 "tenfold",
		"sku,name,price,stock\ngone,Gone,5,3":    "were deleted",
		"code,percent_off\nHALF,40":              "",
		"code,max_uses\nHALF,":                   "lose their max_uses",
		"code,percent_off\nA,10\nB,20\nTotal,30": "a row of totals",
		"code,active\nHALF,":                     "become active",
	} {
		read := s.PlanItems
		if strings.HasPrefix(text, "code") {
			read = s.PlanCoupons
		}
		plan, err := read(t.Context(), fileOf(text))
		if tilltest.Must(t, err); !strings.Contains(plan.harms(), want) || plan.Harms.HasNotes() != (want != "") {
			t.Errorf("%q would do %q, want %q", text, plan.harms(), want)
		}
	}
	const coupon = "code,percent_off,usage_limit,expires\nNEW,50,1,2027-01-31"
	_, err := s.PlanCoupons(t.Context(), fileOf(coupon))
	wantError(t, coupon, err, `["usage_limit" "expires"]`)
}

func TestAStockImportKnowsOfEarlierRunsAndLaterSales(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.mustImport("sku,name,price,stock,uses\njar,Jar,1,10,\nlid,Lid,1,10,\nset,Set,1,10,jar", 3, 0, 0)
	s.reopen()
	first := s.planStock("sku,add\njar,10\nlid,2", "")
	_, err := s.ApplyStock(t.Context(), first, noProgress)
	tilltest.Must(t, err)
	again, other := s.planStock("SKU;Add\r\njar;10\r\n\r\nlid;2", ""), s.planStock("sku,add\njar,10\nlid,3", "")
	if first.Harms.HasNotes() || other.Harms.HasNotes() || !strings.Contains(again.harms(), "at 2027-03-01 10:00:00, in the run "+first.RunID()) {
		t.Errorf("the harms are %q, %q and %q", first.harms(), again.harms(), other.harms())
	}

	s.call("POST", "/orders", "sale", `{"customer": "ana", "payment": "external", "lines": [{"sku": "set", "quantity": 2}]}`).Want(201)
	tilltest.Eventually(t, "the feed has the sale", func() bool { return s.call("GET", "/events?after=5", "", "").Matches(`{"data": [{"seq": 6}]}`) })
	s.Remote, err = Open(t.Context(), s.srv.Client, s.id)
	tilltest.Must(t, err)
	sold := time.Date(2027, 3, 1, 10, 0, 0, 0, s.zone)
	for saved, want := range map[time.Time]string{sold.Add(-time.Hour): "(1 row):\n  row 2: 2 of \"jar\"\n", sold.Add(time.Hour): ""} {
		source := fileOf("sku,count\njar,20\nlid,12")
		source.Saved = saved
		plan, err := s.PlanStock(t.Context(), source, "")
		if tilltest.Must(t, err); !strings.HasSuffix(plan.harms(), want) || plan.Harms.HasNotes() != (want != "") {
			t.Errorf("saved at %v, the harms are %q", saved, plan.harms())
		}
	}
}

func TestCountsFromShopifyAndFromAnUnfinishedSheet(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "hats")
	products := fileOf("Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Price\n" +
		"hat,Hat,S,,shopify,12\nhat,,M,TWIN,shopify,12\npin,Pin,Default Title,TWIN,shopify,2\n" +
		"jug,Jug,Default Title,JUG,shopify,8\npan,Pan,Default Title,PAN,shopify,9\nwrap,Wrap,Default Title,WRAP,,1")
	products.Format, products.Decimals = "shopify", new(2)
	plan, err := s.PlanItems(t.Context(), products)
	tilltest.Must(t, err)
	tilltest.Must(t, s.Apply(t.Context(), plan, noProgress))
	s.reopen()

	const (
		byRow = "Handle,Option1 Value,SKU,Location,Committed (not editable),On hand (current),On hand (new)\n" +
			"hat,S,,Quay,0,4,\nhat,M,TWIN,Quay,2,5,8\njug,Default Title,JUG,Quay,not stocked,not stocked,\n" +
			"pan,Default Title,PAN,QUAY,0,-1,\nwrap,Default Title,WRAP,Quay,0,0,\n"
		byColumn = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,Quay,Pier\n" +
			"hat,Hat,Size,S,,,4,9\nhat,Hat,Size,M,TWIN,,6,9\njug,Jug,Title,Default Title,JUG,,not stocked,9\npan,Pan,Title,Default Title,PAN,,-1,9\n"
		counted = "[shopify:hat:S 4 shopify:hat:M 6 PAN 0]"
	)
	for _, c := range []struct{ text, format, location, want, notes string }{
		{byRow, "shopify", "", counted, "not stocked"},
		{byRow + "hat,S,,Pier,0,9,\n", "shopify", "quay", counted, "Negative stock"},
		{byRow + "hat,S,,Pier,0,9,\n", "shopify", "", `["Quay" "Pier"]; pick one`, ""},
		{byColumn, "shopify", "Quay", counted, "not stocked"},
		{byColumn, "shopify", "Dock", "is not one of the file's locations", ""},
		{"Handle,Title,SKU,Price\njug,Jug,JUG,8\n", "shopify", "", "export of products", ""},
		{"Token,Item Name,SKU,Price,Current Quantity Quay\nk,Jug,JUG,8,3\n", "square", "", "[JUG 3]", ""},
		{"sku,name,count\nJUG,Jug,7\nPAN,Pan,\nTotal,,7\n,Total:,7\n", "", "", "[JUG 7]", "it is a total (2 rows)"},
	} {
		for form, text := range savedAgain(t, c.text) {
			var notes strings.Builder
			plan, err := s.PlanStock(t.Context(), Source{File: strings.NewReader(text), Notes: &notes, Format: c.format, Location: c.location}, "")
			var got []any
			for i := 0; err == nil && i < len(plan.rows); i++ {
				got = append(got, plan.rows[i].sku, *plan.rows[i].count)
			}
			if said := fmt.Sprint(got, err); !strings.Contains(said, c.want) && (form != "capitals" || err == nil) || !strings.Contains(notes.String(), c.notes) {
				t.Errorf("%s: %q gave %s, want %s; the notes are %q", form, text, said, c.want, notes.String())
			}
		}
	}
}
