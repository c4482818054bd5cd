package catalogue

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func (s *testShop) planStock(text, resume string) *StockPlan {
	s.t.Helper()
	plan, err := s.PlanStock(s.t.Context(), fileOf(text), resume)
	tilltest.Must(s.t, err)
	return plan
}

func TestStockImport(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.mustImport("sku,name,price,stock,unlimited\njar,Jar,1,9,\n'lid ,Lid,1,9,\ntea,Tea,1,,yes", 3, 0, 0)
	hold := func(key string) {
		s.call("POST", "/orders", key, `{"customer": "ana", "payment": "external", "hold_seconds": 60, "lines": [{"sku": "jar", "quantity": 2}]}`).Want(201)
	}
	hold("first")
	s.reopen()
	for rows, want := range map[string]string{
		"JAR;1;":             `row 3: no item has the SKU "JAR", though one has "jar"`,
		"tea;1;":             `row 3: "tea" is unlimited`,
		"jar;1;":             `the count of "jar" is 1, and 2 are held`,
		"jar;;-8":            `8 of "jar" cannot be taken away: 7 are available`,
		"jar;;1000000000000": "would pass",
		"jar;3;1":            "not both",
		"jar;-1;":            `row 3, column count: "-1"`,
		"jar;1.200;":         "--decimal-mark",
		"lid;;1":             "is also in row 2",
	} {
		_, err := s.PlanStock(t.Context(), fileOf("sku;count;add\nlid;5;\n"+rows), "")
		wantError(t, rows, err, want)
	}

	const file = "Delivery\nSKU,Count,Add\njar,3,\nlid,,-4"
	plan := s.planStock(file, "")
	hold("second")
	_, err := s.ApplyStock(t.Context(), plan, noProgress)
	wantError(t, file, err, "1 rows are applied, but the shop refused these")
	wantError(t, file, err, `row 3, "jar"`)
	s.call("GET", "/items/lid%20", "", "").Want(200, `{"available": 5}`)

	_, err = s.ApplyStock(t.Context(), s.planStock("sku,count\njar,10", ""), noProgress)
	tilltest.Must(t, err)
	s.call("GET", "/items/jar", "", "").Want(200, `{"available": 6, "held": 4}`)
}

func TestAResumedRunAppliesNothingTwice(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	const items = 3 * concurrentSaves
	s.mustImport(manyItems(items), items, 0, 0)
	var rows strings.Builder
	for i := range items {
		fmt.Fprintf(&rows, "sku-%d,-60\n", i) // Of 100, so that a row that is applied would not pass again.
	}
	file := "sku,add\n" + rows.String()
	s.reopen()
	plan := s.planStock(file, "")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := s.ApplyStock(ctx, plan, func(int, int) { interrupt() })
	wantError(t, file, err, "--resume "+plan.RunID())

	s.reopen()
	result, err := s.ApplyStock(t.Context(), s.planStock(strings.ReplaceAll(file, ",", ";"), plan.RunID()), noProgress)
	if err != nil || result.Earlier == 0 || result.Applied == 0 || result.Earlier+result.Applied != items {
		t.Fatalf("resuming gave %+v, %v", result, err)
	}
	s.reopen()
	for item, err := range s.items(t.Context(), client.ItemQuery{}) {
		if tilltest.Must(t, err); *item.Available != 40 {
			t.Fatalf("%s has %d, want 40", item.SKU, *item.Available)
		}
	}

	id := plan.RunID()
	for want, each := range map[string]struct{ file, id string }{
		"the file as it was":     {file + "sku-x,1", id},
		"with the id as printed": {file, id[:len(id)-1] + "0"},
		"not the id of a run":    {file, "yesterday"},
		"may have forgotten":     {file, newRunID(s.id, plan.rows, time.Now().Add(-24*time.Hour)).String()},
	} {
		_, err := s.PlanStock(t.Context(), fileOf(each.file), each.id)
		wantError(t, each.id, err, want)
	}
}
