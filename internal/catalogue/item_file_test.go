package catalogue

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"till/client"
	"till/internal/catalogue/cell"
	"till/shop"
)

var berlin, _ = time.LoadLocation("Europe/Berlin")

// An outcome is what an import would save and say.
type outcome struct {
	items   []client.Item
	skipped int
	notes   string
}

// planText plans an import into a shop in Berlin, at noon on 1 March 2027.
func planText(text string, source Source, existing ...client.Item) (outcome, error) {
	var notes strings.Builder
	source.File, source.Notes = strings.NewReader(text), &notes
	if source.Format != "" {
		source.shopDecimals = new(2)
	}
	shelf := newShelf()
	for _, item := range existing {
		shelf.put(&item)
	}
	file, err := openItems(source, berlin)
	if err != nil {
		return outcome{}, err
	}
	plan, err := planItems(file, shelf, time.Date(2027, 3, 1, 12, 0, 0, 0, berlin))
	if err != nil {
		return outcome{}, err
	}
	got := outcome{skipped: plan.Skipped, notes: notes.String()}
	for _, wave := range plan.waves {
		for _, item := range wave.newItems {
			got.items = append(got.items, *item)
		}
		for _, save := range wave.saves {
			got.items = append(got.items, *save.(*itemSave).item)
		}
	}
	return got, nil
}

func existingItem(sku string) client.Item {
	return client.Item{SKU: sku, ItemDefinition: client.ItemDefinition{Name: "Old", Price: 1, Active: new(true), LimitGroup: sku}}
}

func wantError(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.100q gave %.400v, want %q", input, err, want)
	}
}

func wantNotes(t *testing.T, notes string, want ...string) {
	t.Helper()
	for _, each := range want {
		if !strings.Contains(notes, each) {
			t.Errorf("the notes lack %q:\n%s", each, notes)
		}
	}
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	const clean = "sku,name,price,initial_stock\n007,녹차,4500,1200\nb,\"12\"\" pizza\",9,\n"
	want := []client.Item{
		{SKU: "007", ItemDefinition: client.ItemDefinition{Name: "녹차", Price: 4500, InitialStock: 1200, Active: new(true), LimitGroup: "007"}},
		{SKU: "b", ItemDefinition: client.ItemDefinition{Name: `12" pizza`, Price: 9, Active: new(true), LimitGroup: "b"}},
	}
	eucKR, _ := korean.EUCKR.NewEncoder().String(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  byteOrderMark + clean,
		"euc-kr":           eucKR,
		"utf-16 with tabs": utf16,
		"windows lines":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"old mac lines":    strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":       "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"spaces":           strings.ReplaceAll(clean, ",", ", "),
		"title":            "Spring \"sale\" prices; by SKU,,\n\nSKU,all\n" + clean,
		"blank rows":       strings.ReplaceAll(clean, "\n", "\n\n , ,,\n"),
		"header words":     strings.Replace(clean, "sku,name,price,initial_stock", " SKU ,Name,PRICE,\"Initial\nStock\"", 1),
		"other columns":    "note,Stock,price,name,sku,sold,\nx,1200,4500,녹차,007,3,\n,,9,12\" pizza,b\n",
		"grouped digits":   "sku;name;price;stock\n'007;녹차;4.500;1\u00a0200\nb;12\" pizza;9\n",
		"break in a name":  strings.Replace(clean, " pizza", " \r\n\tpizza", 1),
		"decomposed":       strings.Replace(clean, "녹차", "\u1102\u1169\u11a8\u110e\u1161", 1),
	} {
		encoding := "utf-8"
		if name == "euc-kr" {
			encoding = "CP949"
		}
		if got, err := planText(text, Source{Encoding: encoding}); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(want, got.items); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", name, diff)
		}
	}
}

func TestErrorsNameTheirPlaceAndCause(t *testing.T) {
	const header = "sku,name,price\n"
	for text, want := range map[string]string{
		"":                                               "the file is empty",
		"PK\x03\x04\x14\x00":                             "saved as CSV",
		"code,name,price\na,A,1":                         `row 1 has ["code" "name" "price"], and --column`,
		"sku,stock,Initial stock\n":                      "row 1: two columns stand for initial_stock",
		"Title\n\n" + header + "\na,A,x":                 `row 5, column price: "x" is not a whole number`,
		"sku,note,price,name\na,\"1\n2\",1,A\nb":         `row 3, column price: is blank for the SKU "b"`,
		header + "a,A,1\n a ,B,2":                        `row 3, column sku: "a" is also in row 2`,
		header + ",A,1":                                  `row 2, column sku: "" is blank`,
		header + "a,A,1\nTotal,,1":                       `row 3, column name: is blank for the SKU "Total"`,
		"sku,name,price,\na,A,1,200":                     "row 2 has 4 cells and the header has 3",
		header + "a,\"A,1\nb,B,2":                        "row 2 has a quote that is not closed",
		header + "a,\xb3\xec\xc2\xf7,1":                  "--encoding",
		header + "\"a\nb\",A,1":                          "row 2, column sku: \"a\\nb\" has a line break",
		header + "a,A,14.000000":                         `row 2, column price: "14.000000" has decimals; pass --decimals`,
		header + "a,A,14.000":                            "pass --decimals",
		header + "a,A,$14":                               "pass --decimals",
		"sku,name,price,line opens at\na,A,1,2027-01-02": "row 2, column line_opens_at: 2027-01-02T00:00:00+01:00 needs a later starts_at",
		"sku,name,price,max_held\na,A,1,0":               `row 2, column max_held: "0" must be from 1`,
		"sku,price" + strings.Repeat(",x", 20_000):       "more than 16384 columns",
		header + "8.80123E+12,A,1":                       "a spreadsheet has rounded",
		header + strings.Repeat("가", 43) + ",A,1":        "longer than 128 bytes",
		"sku,price\nnew,1":                               `row 2, column name: the file has no such column, and "new" is a new item`,
		"sku,name,price,active\na,A,1,maybe":             `row 2, column active: "maybe" is not true or false`,
		"sku,name,price,starts at,ends at\na,A,1,2027-01-02,2027-01-01": "row 2, column ends_at: 2027-01-01T00:00:00+01:00 is not after",
		header + strings.Repeat(",A,1\n", 1002):                         "and 2 more",
	} {
		_, err := planText(text, Source{})
		wantError(t, text, err, want)
	}
}

func FuzzExportedItemsImportUnchanged(f *testing.F) {
	for _, text := range []string{"a", "007", "'007", "''=1", "'", "'70s", " a ", "a;b\",c", "e\u0301", "\ufffd", "\u00a0", "8.80123E+12", "sku", "' a", `\.`} {
		f.Add(text, int64(1_800_000_000_123))
	}
	f.Add("long ago", int64(-4_000_000_000_000))
	f.Fuzz(func(t *testing.T, text string, at int64) {
		if _, err := cell.ID("'=" + text); err != nil || text == "" || strings.ToValidUTF8(text, "") != text {
			return // The API refuses it too.
		}
		item := client.Item{SKU: text, ItemDefinition: client.ItemDefinition{
			Name: text, Price: shop.MaxAmount, Product: text, Active: new(false), InitialStock: 1500, Unlimited: true, LimitPerCustomer: new(int64(2)),
			LimitGroup: text, StartsAt: new(time.UnixMilli(at % 5e13)), RestockTo: new(int64(0)),
			LineOpensAt: new(time.UnixMilli(at%5e13 - 1)), MaxHeld: new(int64(3)),
		}}
		for _, separator := range ",;\t" {
			var file bytes.Buffer
			list := func(yield func(*client.Item, error) bool) { yield(&item, nil) }
			if err := exportItems(Output{&file, separator}, &cell.Locale{Zone: berlin}, list); err != nil {
				t.Fatal(err)
			}
			got, err := planText(file.String(), Source{})
			if err != nil {
				t.Fatalf("%q: %v", file.String(), err)
			}
			if diff := cmp.Diff([]client.Item{item}, got.items); diff != "" {
				t.Errorf("%q: (-want +got)\n%s", file.String(), diff)
			}
		}
	})
}
