package catalogue

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

const chainItems = "sku,name,price,product,stock,By location\nbun,Bun,300,bakery,,yes\npie,Pie,500,bakery,,yes\nmug,Mug,900,,4,"

func newChain(t *testing.T, items string) *testShop {
	s := newShop(t, newServer(t), "chain")
	for id, name := range map[string]string{"quay": "Quay", "east": "Quay East", "007": "Pier 1-1, rear"} {
		s.call("PUT", "/locations/"+id, "", `{"name": "`+name+`"}`).Want(201)
	}
	if items != "" {
		s.mustImport(items, strings.Count(items, "\n"), 0, 0)
		s.reopen()
	}
	return s
}

func (s *testShop) mustStock(source Source, text string) *StockPlan {
	s.t.Helper()
	source.File, source.Notes = strings.NewReader(text), io.Discard
	s.reopen()
	plan, err := s.PlanStock(s.t.Context(), source, "")
	tilltest.Must(s.t, err)
	_, err = s.ApplyStock(s.t.Context(), plan, noProgress)
	tilltest.Must(s.t, err)
	return plan
}

func (s *testShop) wantThere(sku, location, want string) {
	s.t.Helper()
	s.call("GET", "/items/"+sku+"?location="+location, "", "").Want(200, want)
}

func (s *testShop) sellAt(location, sku, more string) string {
	return s.call("POST", "/orders", location+sku+fmt.Sprint(len(more)),
		`{"customer": "ana", "payment": "external", "location": "`+location+`", "lines": [{"sku": "`+sku+`", "quantity": 2}]`+more+`}`).Want(201).Text("id")
}

func harmsOf(p *Preview) string {
	var text strings.Builder
	p.Harms.WriteNotes(&text)
	return text.String()
}

func TestStockIsImportedByLocation(t *testing.T) {
	t.Parallel()
	s := newChain(t, chainItems)
	plan := s.mustStock(Source{}, "sku,location,count\nbun,quay,9\nbun,QUAY EAST,5\nbun,'007,1\nmug,,6")
	wantNotes(t, strings.Join(plan.Changes, "\n"), "Change bun at east: stock from 0 to 5", "Change mug: stock from 4 to 6")
	const delivery = "sku,add\nbun,3"
	s.mustStock(Source{Location: "Quay East"}, delivery)
	s.wantThere("bun", "east", `{"available": 8}`)
	if harms := harmsOf(&s.mustStock(Source{Location: "quay"}, delivery).Preview); harms != "" {
		t.Errorf("the same delivery to another location gave %s", harms)
	}
	wantNotes(t, harmsOf(&s.mustStock(Source{Location: "quay"}, delivery).Preview), "applied before")
	s.sellAt("east", "bun", `, "hold_seconds": 60`)
	s.call("GET", "/items/bun", "", "").Want(200, `{"available": 22, "held": 2}`)

	s.reopen()
	for _, bad := range []struct{ text, flag, want string }{
		{"sku,location,count\nbun,Dock,1", "", `row 2, column location: "Dock" is none of the shop's locations, 007 ("Pier 1-1, rear"), east ("Quay East"), quay ("Quay")`},
		{"sku,location,count\nbun,7,1", "", "is none of the shop's locations"},
		{"sku,location,count\nbun,\"Pier 11, rear\",1", "", "is none of the shop's locations"},
		{"sku,location,count\nbun,east,3\nbun,Quay East,4", "", "is also in row 2"},
		{"sku,location,count\nbun,east,1", "", `the count of "bun" at east is 1, and 2 are held`},
		{"sku,location,add\nbun,'007,-2", "", `2 of "bun" at 007 cannot be taken away: 1 are available`},
		{"sku,count\nbun,1", "", "has a stock in each location"},
		{"sku,count\nmug,1", "quay", "has one stock for the whole shop"},
		{"sku,count\nbun,1", "Dock", `--location: "Dock" is none of`},
		{"sku,location,count\nbun,east,3", "quay", "--location is for a file with no column"},
		{"sku,branch,count,add\nbun,east,3,", "quay", "no column for location"},
	} {
		source := fileOf(bad.text)
		source.Location = bad.flag
		_, err := s.PlanStock(t.Context(), source, "")
		wantError(t, bad.text, err, bad.want)
	}
	for text, want := range map[string]string{
		"sku,by_location\nbun,no":                           `only while "bun" has no stock`,
		"sku,name,price,stock,by_location\njam,Jam,1,5,yes": `"jam" is by_location, so it starts at 0`,
	} {
		_, err := s.plan(text)
		wantError(t, text, err, want)
	}
	s.mustImport("sku,by_location\npie,no", 0, 1, 0)
	s.mustImport("sku,price\nbun,310", 0, 1, 0)
	s.call("GET", "/items/pie", "", "").Want(200, `{"by_location": false}`)
	s.call("GET", "/items/bun", "", "").Want(200, `{"by_location": true}`)
}

func TestACountAsksOnlyAboutSalesAtItsLocation(t *testing.T) {
	t.Parallel()
	s := newChain(t, chainItems)
	s.mustStock(Source{}, "sku,location,count\nbun,quay,9\nbun,east,9\npie,east,9")
	s.sellAt("east", "bun", "")
	tilltest.Eventually(t, "the outbox is empty", func() bool { return s.call("GET", "", "", "").Matches(`{"status": {"outbox_lag": 0}}`) })
	saved := Source{Saved: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)}
	const harm = "These have sold since the file was saved, so their count may be too high (1 row):\n  row 2: 2 of \"bun\" at east\n"
	if got := harmsOf(&s.mustStock(saved, "sku,location,count\nbun,east,8\nbun,quay,8").Preview); got != harm {
		t.Errorf("the harms are %q", got)
	}

	key := s.call("POST", "/keys", "", `{"scope": "manage", "location": "east"}`).Want(201).Text("secret")
	var err error
	s.Remote, err = Open(t.Context(), tilltest.NewClient(t, key, s.srv.URL()), s.id)
	tilltest.Must(t, err)
	if got := harmsOf(&s.mustStock(saved, "sku,count\nbun,4\npie,3").Preview); got != harm {
		t.Errorf("with the location's key, the harms are %q", got)
	}
	s.wantThere("bun", "east", `{"available": 4}`)
	s.wantThere("bun", "quay", `{"available": 8}`)
}

func TestOtherProgramsLocationsAreMatchedByName(t *testing.T) {
	t.Parallel()
	s := newChain(t, chainItems)
	const (
		byRow = "Handle,Option1 Value,SKU,Location,Committed (not editable),On hand (current),On hand (new)\n" +
			"b,S,bun,Quay,1,5,\nb,S,bun,Quay East,0,2,7\np,S,pie,Quay,not stocked,not stocked,\np,S,pie,Quay East,0,0,\nm,S,mug,Quay,0,3,\n"
		byColumn = "Handle,Title,Option1 Value,SKU,Quay,Quay East\nb,Bun,S,bun,4,7\np,Pie,S,pie,not stocked,0\nm,Mug,S,mug,3,\n"
		square   = "Token,Item Name,SKU,Price,Enabled Quay,Current Quantity Quay,Enabled Quay East,Current Quantity Quay East\n" +
			"a,Bun,bun,3.00,Y,4,Y,7\nb,Pie,pie,5.00,N,,Y,0\nc,Mug,mug,9.00,Y,3,N,\n"
		nameless = "Handle,Option1 Value,SKU,On hand (current)\nb,S,bun,4\n"
		counted  = "[bun at east 7 bun at quay 4 pie at east 0]"
		skipped  = "one location's count must not replace"
	)
	renamed := func(text, to string) string { return strings.ReplaceAll(text, "Quay East", to) }
	for _, c := range []struct{ text, format, location, want, notes string }{
		{byRow, "shopify", "", counted, skipped},
		{byColumn, "shopify", "", counted, skipped},
		{square, "square", "", counted, skipped},
		{byRow, "shopify", "quay east", "[bun at east 7 pie at east 0]", ""},
		{renamed(byRow, "Dock"), "shopify", "", `is none of the shop's locations, 007 ("Pier 1-1, rear"), east ("Quay East"), quay ("Quay")`, ""},
		{renamed(byColumn, "Dock"), "shopify", "", "is none of the shop's locations", ""},
		{renamed(square, "Dock"), "square", "", "is none of the shop's locations", ""},
		{renamed(square, "Dock"), "square", "Dock=007", "[bun at 007 7 pie at 007 0]", ""},
		{renamed(square, "Dock"), "square", "Quay", "[bun at quay 4]", skipped},
		{renamed(square, "Quay."), "square", "", "both stand for quay", ""},
		{renamed(byRow, ""), "shopify", "", `"" is blank`, ""},
		{nameless, "shopify", "", "has a stock in each location", ""},
		{nameless, "shopify", "east", "[bun at east 4]", ""},
		{"ID,Type,SKU,Name,Stock,Regular price\n1,simple,bun,Bun,6,3.00\n", "woocommerce", "east", "[bun at east 6]", ""},
	} {
		for form, text := range savedAgain(t, c.text) {
			var notes strings.Builder
			plan, err := s.PlanStock(t.Context(), Source{File: strings.NewReader(text), Notes: &notes, Format: c.format, Location: c.location}, "")
			var got []string
			for i := 0; err == nil && i < len(plan.rows); i++ {
				got = append(got, fmt.Sprint(plan.rows[i].stock().name(), " ", *plan.rows[i].count))
			}
			slices.Sort(got)
			if said := fmt.Sprint(got, err); !strings.Contains(said, c.want) || !strings.Contains(notes.String(), c.notes) {
				t.Errorf("%s: %q gave %s, want %s; the notes are %q", form, text, said, c.want, notes.String())
			}
		}
	}

	s.call("PUT", "/locations/twin", "", `{"name": "Quay"}`).Want(201)
	_, err := s.PlanStock(t.Context(), Source{File: strings.NewReader(byRow), Notes: io.Discard, Format: "shopify"}, "")
	wantError(t, byRow, err, `"Quay" could be any of quay ("Quay"), twin ("Quay")`)
}

func TestOtherProgramsItemsComeIntoAChain(t *testing.T) {
	t.Parallel()
	s := newChain(t, "")
	var only string
	load := func(format, text string, atLocations int) (said string) {
		t.Helper()
		var notes strings.Builder
		s.reopen()
		plan, err := s.PlanItems(t.Context(), Source{File: strings.NewReader(text), Notes: &notes, Format: format, Location: only, Decimals: new(2)})
		if tilltest.Must(t, err); plan.AtLocations != atLocations {
			t.Errorf("%d changes at locations, want %d: %q", plan.AtLocations, atLocations, plan.Changes)
		}
		tilltest.Must(t, s.Apply(t.Context(), plan, noProgress))
		return notes.String() + harmsOf(&plan.Preview)
	}
	const header = "Token,Item Name,SKU,Price,Enabled Quay,Current Quantity Quay,Price Quay,Enabled Quay East,Current Quantity Quay East,Price Quay East\n"
	const file = header + "a,Scone,SC,2.80,Y,14,,Y,3,3.10\nb,Soup,SO,5.00,N,,,Y,,\nc,Pie,PI,4.00,Y,2,,Y,,\n"
	wantNotes(t, load("square", file, 5), "start at 0 there (1 row)", `"PI" at east`)
	s.wantThere("SC", "quay", `{"price": 280, "available": 14, "by_location": true}`)
	s.wantThere("SC", "east", `{"price": 310, "available": 3}`)
	s.wantThere("SO", "quay", `{"active": false, "unlimited": true}`)
	s.wantThere("SO", "east", `{"active": true}`)
	s.wantThere("PI", "east", `{"available": 0}`)
	load("square", file, 0)

	s.call("PUT", "/items/SC/locations/east", "", `{"price": 310, "restock_to": 6}`).Want(200)
	wantNotes(t, load("square", header+"a,Scone,SC,2.80,Y,1,,Y,1,31.00\nb,Soup,SO,5.00,Y,,,Y,,\n", 2),
		`"SC at east", from 3.10 to 31.00`, `would go on sale (1 row)`, "these keep theirs")
	s.wantThere("SC", "east", `{"price": 3100, "available": 3, "restock_to": 6}`)
	s.wantThere("SO", "quay", `{"active": true}`)

	const products = "Handle,Title,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price\n"
	wantNotes(t, load("shopify", products+"hat,Hat,S,HAT,shopify,,9.00\ncap,Cap,S,CAP,shopify,5,9.00\n", 0), "one stock for the whole shop (1 row)")
	s.call("GET", "/items/HAT", "", "").Want(200, `{"by_location": true}`)
	s.call("GET", "/items/CAP", "", "").Want(200, `{"by_location": false, "available": 5}`)

	only = "Quay"
	load("square", header+"d,Tart,TA,3.00,Y,,,Y,4,\n", 0)
	s.wantThere("TA", "east", `{"unlimited": false, "by_location": true, "available": 0}`)
}

func TestCouponsImportWithProductsLocationsAndBasisPoints(t *testing.T) {
	t.Parallel()
	s := newChain(t, chainItems)
	load := func(text string) (said string) {
		t.Helper()
		var notes strings.Builder
		plan, err := s.PlanCoupons(t.Context(), Source{File: strings.NewReader(text), Notes: &notes})
		tilltest.Must(t, err)
		tilltest.Must(t, s.Apply(t.Context(), plan, noProgress))
		return notes.String() + harmsOf(&plan.Preview)
	}
	wantNotes(t, load("code,basis_points_off,products,locations\nEIGHTH,1250,bakery; dairy,\"Pier 1-1, rear\nQuay East | quay\""), `no item has`, `"dairy"`)
	load("code,max_uses\nEIGHTH,5")
	s.call("GET", "/coupons/EIGHTH", "", "").Want(200,
		`{"basis_points_off": 1250, "products": ["bakery", "dairy"], "locations": ["007", "east", "quay"], "max_uses": 5}`)
	for text, want := range map[string]string{
		"code,locations\nEIGHTH,Dock":          "has a location that is none of the shop's locations",
		"code,percent_off\nEIGHTH,10":          "both basis_points_off and percent_off",
		"code,percent_off\nNEW,12.5%":          "basis_points_off of 1250",
		"code,basis_points_off\nEIGHTH,10001":  "row 2, column basis_points_off",
		"code,basis_points_off\nEIGHTH,12.50%": "row 2, column basis_points_off",
	} {
		_, err := s.PlanCoupons(t.Context(), fileOf(text))
		wantError(t, text, err, want)
	}
	wantNotes(t, load("code,percent_off,basis_points_off,products,locations\nEIGHTH,1,,,"), "cover all items", "at every location", "from 12.5% to 1%")
	s.call("GET", "/coupons/EIGHTH", "", "").Want(200, `{"percent_off": 1, "basis_points_off": null, "products": null, "locations": null}`)
}

func TestExportsTakeLocations(t *testing.T) {
	t.Parallel()
	s := newChain(t, chainItems)
	s.mustStock(Source{}, "sku,location,count\nbun,quay,9\nbun,east,5\npie,quay,2")
	s.call("PUT", "/items/bun/locations/east", "", `{"price": 400}`).Want(200)
	s.sellAt("quay", "bun", "")
	s.sellAt("quay", "pie", "")
	s.call("POST", "/orders/"+s.sellAt("east", "bun", "")+"/refunds", "back", `{"lines": [{"sku": "bun", "quantity": 1}], "location": "quay"}`).Want(200)
	s.reopen()

	east := s.export(s.ExportItems, Filters{Location: "east", Product: "bakery"})
	for _, each := range []struct{ file, columns, want string }{
		{east, "sku price available by_location location", "bun 400 3 true east; pie 500 0 true east"},
		{s.export(s.ExportOrders, Filters{SKU: "bun"}), "location amount", "east 800; quay 600"},
		{s.export(s.ExportOrders, Filters{Location: "quay"}), "sku", "pie; bun"},
		{s.export(s.ExportRefunds, Filters{Location: "east"}), "location order_location total", "quay east 400"},
		{s.export(s.ExportRefunds, Filters{SKU: "pie"}), "total", ""},
		{s.export(s.ExportSales, Filters{GroupBy: "location"}), "location total refunded", "east 800 400; quay 1600 0"},
		{s.export(s.ExportSales, Filters{GroupBy: "sku"}), "sku units total units_refunded", "bun 4 1400 1; pie 2 1000 0"},
		{s.export(s.ExportSales, Filters{Location: "quay"}), "total", "1600"},
	} {
		if got := picked(t, each.file, each.columns); got != each.want {
			t.Errorf("%s are %q, want %q", each.columns, got, each.want)
		}
	}
	s.mustImport(s.export(s.ExportItems, Filters{}), 0, 0, 3)
	_, err := s.plan(east)
	wantError(t, east, err, "to every location")
	key, err := s.shop.CreateKey(t.Context(), client.NewKey{Scope: client.ScopeRead, Location: "east"})
	tilltest.Must(t, err)
	branch, err := Open(t.Context(), tilltest.NewClient(t, key.Secret, s.srv.URL()), s.shopID)
	tilltest.Must(t, err)
	if own := s.export(branch.ExportItems, Filters{Product: "bakery"}); own != east {
		t.Errorf("the branch's own export is\n%s\nwant\n%s", own, east)
	}
	wantError(t, "Dock", s.ExportSales(t.Context(), Output{io.Discard, ','}, Filters{Location: "dock"}), string(client.ErrLocationNotFound))
}

// picked returns some columns of an export.
func picked(t *testing.T, file, headings string) string {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, byteOrderMark))).ReadAll()
	tilltest.Must(t, err)
	var lines []string
	for _, row := range rows[1:] {
		var cells []string
		for heading := range strings.FieldsSeq(headings) {
			cells = append(cells, row[slices.Index(rows[0], heading)])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; ")
}
