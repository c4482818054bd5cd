package catalogue

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/client"
	"till/internal/service/tilltest"
)

// described puts each item on a line: SKU, name, product, price, stock and whether it is inactive.
func described(items []client.Item) []string {
	var lines []string
	for _, item := range items {
		line := fmt.Sprintf("%s|%s|%s|%d|%d", item.SKU, item.Name, item.Product, item.Price, item.InitialStock)
		if item.Unlimited {
			line += "|unlimited"
		}
		if !*item.Active {
			line += "|inactive"
		}
		lines = append(lines, line)
	}
	return lines
}

func wantItems(t *testing.T, name string, got outcome, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, described(got.items)); diff != "" {
		t.Errorf("%s: (-want +got)\n%s", name, diff)
	}
}

func TestColumnsOfOtherNames(t *testing.T) {
	const text = "Ref;Product;Price €;Price $;On hand;Price\nv1;Vase;1.204,5;9;7,0000;2\n"
	got, err := planText(text, Source{Decimals: new(2), Absent: []string{"all"}, Columns: []string{"sku=ref", "Name=Product", "price=Price €", "stock=ON_HAND"}})
	tilltest.Must(t, err)
	wantItems(t, "chosen", got, "v1|Vase||120450|7")
	wantNotes(t, got.notes, `Ignoring the columns ["Price $" "Price"]`)

	got, err = planText("name,price\nVase,3", Source{Columns: []string{"sku=name"}})
	tilltest.Must(t, err)
	wantItems(t, "one column for two fields", got, "Vase|Vase||3|0")

	for want, source := range map[string]Source{
		`no header has ["Rfe"], which --column names; row 1 has ["Ref" `: {Columns: []string{"sku=Rfe", "name=Product"}},
		`"cost" is not one of the fields sku, name`:                      {Columns: []string{"cost=Price"}},
		`"sold" is not one of the fields`:                                {Columns: []string{"sold=Price"}},
		"is not FIELD=HEADING":                                           {Columns: []string{"sku"}},
		"names initial_stock twice":                                      {Columns: []string{"stock=Ref", "initial_stock=On hand"}},
		`row 2, column On hand: "7,0000" has decimals`:                   {Columns: []string{"sku=Ref", "name=Ref", "price=On hand"}},
		"--decimals must be from 0 to 4":                                 {Decimals: new(5)},
		"--decimal-mark must be":                                         {DecimalMark: ";"},
		"--format must be":                                               {Format: "etsy"},
		"--location goes only with":                                      {Format: "shopify", Location: "Quay"},
		"unknown encoding":                                               {Encoding: "klingon"},
	} {
		_, err := planText(text, source)
		wantError(t, text, err, want)
	}
}

func TestSKUsMatchItemsThatLookTheSame(t *testing.T) {
	shelf := []client.Item{existingItem("tea "), existingItem("cafe\u0301"), existingItem("jam "), existingItem(" jam"), existingItem("Bun")}
	got, err := planText("sku,name,price\ntea,A,2\ncaf\u00e9,B,2\n' jam,C,2\nbun,D,2\npie,E,2\nPIE,F,2", Source{}, shelf...)
	tilltest.Must(t, err)
	wantItems(t, "matched", got, "bun|D||2|0", "pie|E||2|0", "PIE|F||2|0", "tea |A||2|0", "cafe\u0301|B||2|0", " jam|C||2|0")
	wantNotes(t, got.notes, `row 2: "tea" is "tea "`, "only in case are different items (2 rows)", `row 5: "bun" and "Bun"`, `row 7: "PIE" and "pie"`)

	for text, want := range map[string]string{
		"sku,price\njam,2":          `row 2: the SKU "jam" could be any of ["jam " " jam"]`,
		"sku,price\ntea,2\n'tea ,3": `row 3, column sku: "tea " is also in row 2`,
	} {
		_, err := planText(text, Source{}, shelf...)
		wantError(t, text, err, want)
	}
}

func TestNotesSayWhatMaySurprise(t *testing.T) {
	const header = "sku,name,price,stock,ends_at,limit_group,limit_per_customer"
	got, err := planText(header+",prcie\nlead,A,1200.0,1,2027-04-01,,\nold,B,1,0,,lead,1\nfree,C,1,,,lead,", Source{Absent: []string{"all"}}, existingItem("old"))
	tilltest.Must(t, err)
	wantNotes(t, got.notes, `Ignoring the columns ["prcie"]`,
		"pass --decimals (1 row):\n  row 2: price \"1200.0\" is read as 1200\n",
		"before that day starts", `row 2: ends_at "2027-04-01" is read as 2027-04-01T00:00:00+02:00`,
		"till import stock changes it (1 row):\n  row 3: \"old\"\n",
		"neither limited nor counted (2 rows):\n  row 2: \"lead\" in \"lead\"\n  row 4: \"free\" in \"lead\"\n")

	got, err = planText(header+"\nlead,A,1200,1,2027-04-01 0:00,,1\nold,B,1,,,lead,1\nfree,C,1,,,,", Source{}, existingItem("old"))
	if err != nil || got.notes != "" {
		t.Errorf("a plain file gave %v and the notes %q", err, got.notes)
	}
}

// endless is a file without an end.
type endless struct{}

func (endless) Read(into []byte) (int, error) {
	return copy(into, strings.Repeat("a", len(into))), nil
}

func TestFilesPastTheLimitsAreRefusedUnread(t *testing.T) {
	t.Parallel()
	for want, file := range map[string]io.Reader{
		"more than 1000000 rows": strings.NewReader("sku,price\n" + strings.Repeat("a\n", 1_000_001)),
		"over 128 MiB":           io.MultiReader(strings.NewReader(byteOrderMark), endless{}),
	} {
		_, err := openItems(Source{File: file}, berlin)
		wantError(t, "a large file", err, want)
	}
}
