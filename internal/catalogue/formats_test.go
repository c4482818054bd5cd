package catalogue

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
)

const (
	olderShopify = "Handle,Title,Body (HTML),Published,Option1 Name,Option1 Value,Option2 Value,Variant SKU," +
		"Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src,Status"
	newerShopify = "URL handle,Title,Description,Published on online store,Option1 name,Option1 value,Option2 value,SKU," +
		"Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Price / Canada,Product image URL,Status"
	shopifyRows = `
apron,Linen apron,"<p>Washed,
twice.</p>",true,Colour,Sand,Long,'0041,shopify,7,deny,34.50,40.00,a.jpg,active
apron,,,,,Sand,Short,,shopify,-1,CONTINUE,1029.00,,,
apron,,,,,,,,,,,,,b.jpg,
class,Bread class,,true,Title,Default Title,,,,0,deny,80,,,unlisted
whisk,Whisk,,false,Title,Default Title,,W-1,shopify,3,deny,6.00,,,active
sieve,Sieve,,true,Title,Default Title,,S-1,shopify,2,deny,9.90,,,archived
`
	wooHeader = "ID,Type,SKU,Name,Published,Date sale price starts,Date sale price ends,In stock?,Stock,Backorders allowed?," +
		"Sale price,Regular price,Parent,Attribute 1 value(s)"
	wooRows = `
31,variable,pen,Pen,1,,,1,,0,,,,"Fine, Broad"
32,variation,pen-f,Pen - Fine,1,2027-02-01 0:00:00,2027-03-01,1,8,notify,2.5,3,pen,Fine
33,"variation, virtual",,Pen,1,2027-04-01 0:00:00,,0,,0,2,3.25,id:31,Broad
34,variable,,Ink,0,,,1,40,0,,,,Blue
35,variation,ink-b,Ink - Blue,1,,2027-02-28 23:59:59,1,,0,4,5,id:34,Blue
36,"simple, downloadable",font,Quill &amp; nib,1,,,backorder,,0,1100,1200,,
37,simple,pad,Pad,'-1,,,0,'-3,0,9,4,,
38,grouped,set,Set,1,,,1,,0,,,,
39,external,book,Book,1,,,1,,0,,12,,
40,simple,soon,Soon,1,,,1,,0,,,,
`
	olderSquare = "Token,Item Name,Description,Category,SKU,Variation Name,Price,Current Quantity Quay,New Quantity Quay,Stock Alert Enabled Quay\n" +
		"K1,Scone,,Bakes,SC,Regular,2.80,14,,N\nK2,Soup,,Hot,,Regular,5.00,No,,N\nK3,Soup,,Hot,,Large,6.50,-2,,N\nK4,Donation,,,,Regular,Variable,,,N\n"
	newerSquare = "Reference Handle,Token,Item Name,Variation Name,SKU,Square Online Item Visibility,Shipping Enabled,Price,Online Sale Price,Archived,Sellable," +
		"Enabled Quay,Current Quantity Quay,Price Quay,Enabled Quay East,Current Quantity Quay East,Price Quay East\n" + `#a,K1,Scone,Regular,SC,hidden,N,2.80,,N,Y,Y,14,,Y,3,3.10
#b,K2,Soup,Cup,,visible,N,5.00,4.50,N,Y,Y,,,N,,
#c,K3,Pie,Slice,P1,visible,N,variable,,Y,Y,Y,1,,Y,2,4.00
#d,K4,Pie,Whole,P2,visible,,20.00,,,Y,Y,1,,Y,0,
#e,K5,Flour,Sack,FL,visible,N,30.00,,N,N,Y,1,,Y,1,
#f,K6,Fudge,Regular,FU,visible,N,12.00,,N,Y,Y,1,,Y,2.5,
`
)

var exports = map[string]struct {
	text    string
	source  Source
	items   []string
	skipped int
	notes   []string
}{
	"older Shopify": {olderShopify + shopifyRows, Source{Format: "shopify"}, shopifyItems, 1, []string{"only adds an image (1 row)", "no backorders", "has -1"}},
	"newer Shopify": {newerShopify + shopifyRows, Source{Format: "Shopify"}, shopifyItems, 1, nil},
	"Shopify with several locations": {
		"Handle,Title,Variant SKU,Variant Inventory Tracker,Variant Price\nwhisk,Whisk,W-1,shopify,6.00\nclass,Class,C-1,,80.00\n", Source{Format: "shopify"},
		[]string{"W-1|Whisk||600|0", "C-1|Class||8000|0|unlimited"}, 0, []string{"till import stock sets it (1 row)"},
	},
	"WooCommerce": {
		wooHeader + wooRows, Source{Format: "woocommerce", Prices: "sale"},
		[]string{
			"pen-f|Pen - Fine|pen|250|8", "woocommerce:33|Pen Broad|pen|325|0", "woocommerce:34|Ink||0|40|inactive",
			"font|Quill & nib||110000|0|unlimited", "pad|Pad||400|0|inactive", "ink-b|Ink - Blue|woocommerce:34|500|0|unlimited|inactive",
		},
		4, []string{`"pen-f" is 2.50 until 2027-03-01T23:59:59+01:00`, "yet to start", "share their parent's stock", "another site", `"Soon"`},
	},
	"older Square": {
		olderSquare, Source{Format: "square"},
		[]string{"SC|Scone||280|14", "square:K2|Soup Regular|Soup|500|0|unlimited", "square:K3|Soup Large|Soup|650|0"}, 1, []string{`"Donation"`},
	},
	"newer Square": {
		newerSquare, Source{Format: "square", Location: "quay east"},
		[]string{"SC|Scone||310|3", "square:K2|Soup Cup|Soup|450|0|unlimited|inactive", "P1|Pie Slice|Pie|400|2|inactive", "P2|Pie Whole|Pie|2000|0|inactive"},
		2, []string{"not sellable", "whole units", "online sale price", "not shown on Square Online"},
	},
}

var shopifyItems = []string{
	"0041|Linen apron Sand / Long|apron|3450|7", "shopify:apron:Sand:Short|Linen apron Sand / Short|apron|102900|0",
	"shopify:class|Bread class||8000|0|unlimited", "W-1|Whisk||600|3|inactive", "S-1|Sieve||990|2|inactive",
}

// savedAgain returns a file in the ways that spreadsheets would write it, with each cell edited.
func savedAgain(t *testing.T, text string) map[string]string {
	write := func(separator rune, edit func(row int, cell string) string) string {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		tilltest.Must(t, err)
		for i, row := range rows {
			for j := range row {
				row[j] = edit(i, row[j])
			}
			slices.Reverse(row)
		}
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma, writer.UseCRLF = separator, true
		tilltest.Must(t, writer.WriteAll(rows))
		return file.String()
	}
	replacing := func(pattern, with string) func(int, string) string {
		return func(_ int, cell string) string { return regexp.MustCompile(pattern).ReplaceAllString(cell, with) }
	}
	return map[string]string{
		"as exported":    text,
		"with a title":   byteOrderMark + "Products, spring\n\n" + text + ",,,\n\n",
		"decimal commas": write(';', replacing(`^(\d+)\.(\d+)$`, "$1,$2")),
		"currency":       write(',', replacing(`^(\d+\.\d\d)$`, "£$1")),
		"no last zeros":  write('\t', replacing(`^(\d+)\.00$|^(\d+\.\d)0$`, "$1$2")),
		"point zero":     write(',', replacing(`^(\d+)$`, "$1.0")),
		"other dates":    write(',', replacing(`^(\d{4})-0?(\d+)-0?(\d+)`, "$1/$2/$3")),
		"capitals": write(',', func(row int, cell string) string {
			if row == 0 || cell == "true" || cell == "false" {
				return " " + strings.ToUpper(cell)
			}
			return cell
		}),
	}
}

func TestOtherProgramsExports(t *testing.T) {
	for program, export := range exports {
		for form, text := range savedAgain(t, export.text) {
			t.Run(program+" "+form, func(t *testing.T) {
				got, err := planText(text, export.source)
				tilltest.Must(t, err)
				wantItems(t, "items", got, export.items...)
				if wantNotes(t, got.notes, export.notes...); got.skipped != export.skipped {
					t.Errorf("%d rows are skipped, want %d", got.skipped, export.skipped)
				}
				_, err = planText(text, Source{})
				wantError(t, text, err, "pass --format "+strings.ToLower(export.source.Format))
			})
		}
	}
}

func TestExportsInAnyOrderGiveTheSameItems(t *testing.T) {
	for _, program := range []string{"older Shopify", "WooCommerce"} {
		export := exports[program]
		lines := strings.Split(strings.Replace(export.text, "Washed,\n", "", 1), "\n")
		slices.Reverse(lines[1:])
		got, err := planText(strings.Join(lines, "\n"), export.source)
		tilltest.Must(t, err)
		slices.SortFunc(got.items, func(a, b client.Item) int { return strings.Compare(a.SKU, b.SKU) })
		wantItems(t, program, got, slices.Sorted(slices.Values(export.items))...)
	}
}

func TestAnExportLeavesWhatItDoesNotSay(t *testing.T) {
	old := existingItem("W-1")
	old.Product, old.Active, old.Unlimited = "tools", new(false), true
	got, err := planText("Handle,Title,Variant SKU,Prix\nwhisk,Whisk,W-1,600", Source{Format: "shopify", Decimals: new(0), Columns: []string{"price=Prix"}}, old)
	tilltest.Must(t, err)
	wantItems(t, "updated", got, "W-1|Whisk|tools|600|0|unlimited|inactive")
}

func TestLongTitlesStillTellItemsApart(t *testing.T) {
	long := strings.Repeat("가", 100)
	got, err := planText("Handle,Title,Option1 Value,Price\n"+long+","+long+",S,1\n"+long+",,M,1", Source{Format: "shopify"})
	tilltest.Must(t, err)
	small, medium := got.items[0], got.items[1]
	if small.SKU == medium.SKU || len(small.SKU) > 128 || len(small.Product) > 128 || small.Name != strings.Repeat("가", 83)+"… S" {
		t.Errorf("the items are %q", described(got.items))
	}
}

func TestFaultsOfExportsAreNamed(t *testing.T) {
	for want, each := range map[string]struct {
		text   string
		source Source
	}{
		`locations ["Quay" "Quay East"]; pick one with --location`: {newerSquare, Source{Format: "square"}},
		`--location "Pier" is not one of`:                          {olderSquare, Source{Format: "square", Location: "Pier"}},
		"pass --format square":                                     {olderSquare, Source{Format: "shopify"}},
		"header with Shopify's Handle, Title and Price":            {"sku,name,price\na,A,1", Source{Format: "shopify"}},
		`row 2, column Handle: "cup" has no row with a title`:      {"Handle,Title,Price\ncup,,1", Source{Format: "shopify"}},
		`row 2, column Status: "live" is not active`:               {"Handle,Title,Price,Status\ncup,Cup,1,live", Source{Format: "shopify"}},
		`row 3, column SKU: "shopify:cup" is also in row 2`:        {"Handle,Title,Price,SKU\ncup,Cup,1,C\ncup,Cup,1,C", Source{Format: "shopify"}},
		"a spreadsheet has rounded":                                {"Handle,Title,Price,SKU\ncup,Cup,1,4.00638E+12", Source{Format: "shopify"}},
		`column Date sale price ends: "1/3/2027" is not a time; write it year first`: {
			wooHeader + strings.Replace(wooRows, "2027-03-01", "1/3/2027", 1), Source{Format: "woocommerce"},
		},
	} {
		_, err := planText(each.text, each.source)
		wantError(t, each.text, err, want)
	}
}

func TestOwnColumnsAreReadBesideAnotherProgramsHeadings(t *testing.T) {
	got, err := planText("id,sku,name,price,regular price\n1,a,A,5,6", Source{Absent: []string{"all"}})
	tilltest.Must(t, err)
	wantItems(t, "own", got, "a|A||5|0")
	wantNotes(t, got.notes, "--format woocommerce")
}
