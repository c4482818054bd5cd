package catalogue

import (
	"strings"
	"testing"
)

func TestPartsImportInAnyOrderAndExportAsTheyImport(t *testing.T) {
	srv := newServer(t)
	s := newShop(t, srv, "parts")
	s.mustImport("sku,name,price,stock,uses\n"+
		"pass,Pass,90,5,\"fri; 2 X sat, 3×007\"\nodd,Odd,1,5,\"4 x a;b\"\nfri,Friday,50,9,\nsat,Saturday,50,7,\n'007,Bond,1,99,\na;b,Pair,1,9,\n", 6, 0, 0)
	want := `{"uses": [{"sku": "fri", "quantity": 1}, {"sku": "sat", "quantity": 2}, {"sku": "007", "quantity": 3}], "sellable": 3}`
	s.call("GET", "/items/pass", "", "").Want(200, want)
	s.call("GET", "/items/odd", "", "").Want(200, `{"uses": [{"sku": "a;b", "quantity": 4}], "sellable": 2}`)

	exported := s.export(s.ExportItems, Filters{})
	s.mustImport(exported, 0, 0, 6)
	other := newShop(t, srv, "parts-again")
	other.mustImport(exported, 6, 0, 0)
	other.call("GET", "/items/pass", "", "").Want(200, want)

	s.mustImport("sku,price\npass,80\n", 0, 1, 0)
	s.call("GET", "/items/pass", "", "").Want(200, want)
	s.mustImport("sku,uses\nfri,pass\npass,\n", 0, 2, 0)
	s.call("GET", "/items/fri", "", "").Want(200, `{"uses": [{"sku": "pass", "quantity": 1}]}`)
}

func TestBadPartsAreRefusedWithTheirCause(t *testing.T) {
	for uses, want := range map[string]string{
		"Hall":                        `no item has the SKU "Hall", though one has "hall"`,
		"0 x hall":                    "not from 1 to 1000",
		"99999999999999999999 x hall": "not from 1 to 1000",
		"hall; 2 x hall":              `has "hall" twice`,
		";":                           "has no part",
		"adult":                       "a part would have parts",
		"child":                       "a part would have parts",
	} {
		_, err := planText("sku,name,price,uses\nhall,Hall,0,\nadult,Adult,9,hall\nchild,Child,5,\""+uses+"\"\n", Source{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", uses, err, want)
		}
	}
}
