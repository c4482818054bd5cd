package catalogue

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestAnImportGoesByTheShopsDecimals(t *testing.T) {
	t.Parallel()
	const export = "Handle,Title,Variant SKU,Variant Price\nwhisk,Whisk,W-1,600.00"
	srv := newServer(t)
	for i, c := range []struct {
		settings, text string
		source         Source
		price          int
		says           []string
	}{
		{`{"currency": "JPY"}`, export, Source{Format: "shopify"}, 600, nil},
		{`{"currency": "HUF"}`, export, Source{Format: "shopify"}, 60_000, nil},
		{`{"currency": "KWD"}`, export, Source{Format: "shopify"}, 600_000, nil},
		{`{}`, export, Source{Format: "shopify"}, 0, []string{"currency_decimals", "--decimals"}},
		{`{}`, export, Source{Format: "shopify", Decimals: new(1)}, 6000, nil},
		{`{"currency": "JPY"}`, export, Source{Format: "shopify", Decimals: new(2)}, 60_000, []string{"currency_decimals is 0"}},
		{`{"currency": "KWD"}`, "sku,name,price\nW-1,Whisk,600", Source{}, 0, []string{"--decimals 3"}},
		{`{"currency": "KWD"}`, "sku,name,price\nW-1,Whisk,600", Source{Decimals: new(0)}, 600, nil},
		{`{"currency": "KWD"}`, "sku,name,price\nW-1,Whisk,4.50", Source{}, 0, []string{"--decimals 3"}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			s := newShop(t, srv, fmt.Sprint("shop-", i))
			s.call("PATCH", "", "", c.settings).Want(200)
			remote, err := Open(t.Context(), srv.Client, s.id)
			tilltest.Must(t, err)
			var said strings.Builder
			c.source.File, c.source.Notes = strings.NewReader(c.text), &said
			plan, err := remote.PlanItems(t.Context(), c.source)
			if (err != nil) != (c.price == 0) {
				t.Fatalf("%s: got the error %v", c.settings, err)
			} else if err == nil {
				tilltest.Must(t, remote.Apply(t.Context(), plan, noProgress))
				s.call("GET", "/items/W-1", "", "").Want(200, fmt.Sprintf(`{"price": %d}`, c.price))
			}
			for _, words := range c.says {
				if all := fmt.Sprint(said.String(), err); !strings.Contains(all, words) {
					t.Errorf("%s: %q lacks %q", c.settings, all, words)
				}
			}
		})
	}
}
