package catalogue

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"till/client"
	"till/shop"
)

var berlin, _ = time.LoadLocation("Europe/Berlin")

func planText(text, encoding string, existing map[string]client.ItemDefinition) (*Plan, error) {
	sheet, err := ReadSheet(strings.NewReader(text), encoding)
	if err != nil {
		return nil, err
	}
	return plan(sheet, berlin, existing)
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
		"decomposed":       strings.Replace(clean, "녹차", "\u1102\u1169\u11a8\u110e\u1161", 1),
	} {
		encoding := "utf-8"
		if name == "euc-kr" {
			encoding = "EUC-KR"
		}
		if got, err := planText(text, encoding, nil); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(want, got.saves); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", name, diff)
		}
	}
}

func TestErrorsNameTheirPlaceAndCause(t *testing.T) {
	const header = "sku,name,price\n"
	for text, want := range map[string]string{
		"":                                        "the file is empty",
		"PK\x03\x04\x14\x00":                      "saved as CSV",
		"code,name,price\na,A,1":                  "header with sku",
		"sku,stock,Initial stock\n":               "row 1: two columns stand for initial_stock",
		"Title\n\n" + header + "\na,A,x":          `row 5, column price: "x" is not a whole number`,
		"sku,note,price,name\na,\"1\n2\",1,A\nb":  `row 3, column price: is blank for the SKU "b"`,
		header + "a,A,1\n a ,B,2":                 `row 3, column sku: "a" is also in row 2`,
		header + ",A,1":                           `row 2, column sku: "" is blank`,
		header + "a,A,1\nTotal,,1":                `row 3, column name: is blank for the SKU "Total"`,
		"sku,name,price,\na,A,1,200":              "row 2 has 4 cells and the header has 3",
		header + "a,\"A,1\nb,B,2":                 "row 2 has a quote that is not closed",
		header + "a,\xb3\xec\xc2\xf7,1":           "--encoding",
		header + "a,\"A\nB\",1":                   "row 2, column name: \"A\\nB\" has a line break",
		header + "8.80123E+12,A,1":                "a spreadsheet has rounded",
		header + strings.Repeat("가", 43) + ",A,1": "longer than 128 bytes",
		"sku,price\nnew,1":                        `row 2, column name: the file has no such column, and "new" is a new item`,
		"sku,name,price,active\na,A,1,maybe":      `row 2, column active: "maybe" is not true or false`,
		"sku,name,price,starts at,ends at\na,A,1,2027-01-02,2027-01-01": "row 2, column ends_at: 2027-01-01T00:00:00+01:00 is not after",
		header + strings.Repeat(",A,1\n", maxListedErrors+2):            "and 2 more",
	} {
		if _, err := planText(text, "utf-8", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %.200v, want %q", text, err, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for cell, want := range map[string]int64{
		"0": 0, "012": 12, "1,234": 1234, "1.234": 1234, "1.234.567": 1234567, "1\u202f234": 1234, "1'234": 1234, "1’234": 1234,
		"12,34,567": 1234567, "12.0": 12, "1.234,00": 1234, "1,234.00": 1234, "４５００": 4500, "4.5E+03": 4500, "1,000,000,000,000": 1e12,
	} {
		if got, err := (locale{}).number(cell, 0, shop.MaxStock); got != want || err != nil {
			t.Errorf("%q is %d, %v; want %d", cell, got, err, want)
		}
	}
	for _, cell := range []string{
		"-1", "4.5", "4,50", "0.500", "1234.000", "1,234.567", "1.234.00", "1,2345", "$4", "4 kg", "NaN", "Inf", "0x10", "1_000",
		"1.5e0", "1.23457E+11", "1000000000001", "99999999999999999999999",
	} {
		if got, err := (locale{}).number(cell, 0, shop.MaxStock); err == nil {
			t.Errorf("%q was read as %d", cell, got)
		}
	}
	if got, err := (locale{decimalPoint: true}).number("1.500", 0, shop.MaxStock); err == nil {
		t.Errorf("1.500 in a file with decimal points was read as %d", got)
	}
	if got, err := (locale{}).money("4.00", shop.MaxAmount); err == nil {
		t.Errorf("a price of 4.00 was read as %d", got)
	}
}

func TestTimes(t *testing.T) {
	l := locale{zone: berlin}
	want := asStored(time.Date(2027, 7, 1, 13, 5, 0, 0, time.UTC))
	for _, cell := range []string{
		"2027-07-01T13:05:00Z", "2027-07-01t13:05:00.000z", "2027-07-01 18:35:00+05:30", "2027-07-01T14:05:00+0100", "2027-07-01 22:05+09",
		"2027-07-01 13:05:00 UTC", "2027-07-01 15:05", "2027/7/1 3:05 pm", "2027. 7. 1. 15:05",
	} {
		if got, err := l.instant(cell); !got.Equal(want) || err != nil {
			t.Errorf("%q is %v, %v", cell, got, err)
		}
	}
	for cell, want := range map[string]string{
		"01/02/2027": "year first", "2027-02-30": "not a time", "46204": "not a time",
		"2027-03-28 02:30": "clocks change", "2027-10-31 02:30": "clocks change",
	} {
		if _, err := l.instant(cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", cell, err, want)
		}
	}
}

func TestTextThatASpreadsheetWouldConvertIsMarked(t *testing.T) {
	for _, text := range []string{"=1+1", "+82", "-x", "@SUM(A1)", "＝1", " =1", "#N/A", "007", "1E5", "MAR1", "1-2", "9 pm", "$5", "50%", "TRUE", "3월 1일", "'007"} {
		if got := textCell(text); got != "'"+text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
	for _, text := range []string{"", "latte", "tea", "May", "12 oz latte", "'70s jacket", "녹차", "sku-1"} {
		if got := textCell(text); got != text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
}

func FuzzExportedItemsImportUnchanged(f *testing.F) {
	for _, text := range []string{"a", "007", "'007", "''=1", "'", "'70s", " a ", "a;b\",c", "e\u0301", "\ufffd", "\u00a0", "8.80123E+12", "sku", "' a", `\.`} {
		f.Add(text, int64(1_800_000_000_123))
	}
	f.Add("long ago", int64(-4_000_000_000_000))
	f.Fuzz(func(t *testing.T, text string, at int64) {
		if _, err := parseText(textMark+"="+text, maxIDBytes); err != nil || text == "" || strings.ToValidUTF8(text, "") != text {
			return // The API refuses it too.
		}
		item := client.Item{SKU: text, ItemDefinition: client.ItemDefinition{
			Name: text, Price: shop.MaxAmount, Product: text, Active: new(false), InitialStock: 1500, Unlimited: true, LimitPerCustomer: new(int64(2)),
			LimitGroup: text, StartsAt: new(time.UnixMilli(at % 5e13)), RestockTo: new(int64(0)),
		}}
		for _, separator := range ",;\t" {
			var file bytes.Buffer
			list := func(yield func(*client.Item, error) bool) { yield(&item, nil) }
			if err := exportItems(Output{&file, separator}, locale{zone: berlin}, list); err != nil {
				t.Fatal(err)
			}
			got, err := planText(file.String(), "utf-8", nil)
			if err != nil {
				t.Fatalf("%q: %v", file.String(), err)
			}
			if diff := cmp.Diff([]client.Item{item}, got.saves); diff != "" {
				t.Errorf("%q: (-want +got)\n%s", file.String(), diff)
			}
		}
	})
}

func TestIgnoredColumnsAreNamed(t *testing.T) {
	sheet, err := ReadSheet(strings.NewReader("sku,name,prcie,,Available\n"), "utf-8")
	if err != nil || !slices.Equal(sheet.Ignored(), []string{"prcie", "Available"}) {
		t.Errorf("ignored %q, %v", sheet.Ignored(), err)
	}
}
