package catalogue

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"till/internal/catalogue/cell"
	"till/internal/service/tilltest"
)

func TestAPlainAmountNeedsItsUnitWhereTheCurrencyHasCents(t *testing.T) {
	const boots = "sku,name,price\nboots,Boots,125"
	dollars := func(decimals *int) Source { return Source{hasCurrency: true, shopDecimals: new(2), Decimals: decimals} }
	for _, c := range []struct {
		text   string
		source Source
		want   string
	}{
		{boots, dollars(nil), `row 2, column price: "125" may be in the currency's main unit or its smallest; pass --decimals 2`},
		{boots, Source{hasCurrency: true}, "pass --decimals"},
		{boots, dollars(new(2)), "boots|Boots||12500|0"},
		{boots, dollars(new(0)), "boots|Boots||125|0"},
		{boots + ".00", dollars(new(0)), "has decimals"},
		{boots, Source{hasCurrency: true, shopDecimals: new(0)}, "boots|Boots||125|0"},
		{"sku,name,price\nsample,Sample,0", dollars(nil), "sample|Sample||0|0"},
		{"sku,name,price,initial_stock,available,held,sold\nboots,Boots,125,1,1,0,0", dollars(nil), "boots|Boots||125|1"},
	} {
		got, err := planText(c.text, c.source)
		if said := fmt.Sprint(described(got.items), err); !strings.Contains(said, c.want) {
			t.Errorf("%q gave %s, want %q", c.text, said, c.want)
		}
	}
}

func TestAnUnknownHeadingOrValueChangesNothingInSilence(t *testing.T) {
	const spanish = "ID,Tipo,SKU,Nombre,Publicado,Precio rebajado,Precio normal\n7,simple,plato,Plato,1,8,10\n8,simple,jarra,Jarra,-1,,5\n"
	woo := func(absent []string, columns ...string) Source {
		return Source{Format: "woocommerce", Absent: absent, Columns: append(columns, "Type=Tipo", "Name=Nombre", "Regular price=Precio normal")}
	}
	for _, text := range savedAgain(t, spanish) {
		_, err := planText(text, woo(nil))
		wantError(t, text, err, "no column for published,sale_price,")
		got, err := planText(text, woo(nil, "Published=Publicado", "Sale price=Precio rebajado"))
		tilltest.Must(t, err)
		wantItems(t, "all are named", got, "plato|Plato||800|0", "jarra|Jarra||500|0|inactive")
	}
	_, err := planText(spanish, woo([]string{"stock"}, "Published=Publicado"))
	wantError(t, spanish, err, `["Precio rebajado"], which till does not know, and no column for sale_price,sale_starts,sale_ends,in_stock,sold_ind`)

	for text, c := range map[string]struct{ format, want string }{
		"sku,name,price,max per buyer\na,A,1,2":                                {"", `["max per buyer"]`},
		"Handle,Title,Price,Estado\na,A,1,borrador":                            {"shopify", `["Estado"]`},
		"Token,Item Name,Price,Archivado\nk,A,1,Y":                             {"square", `["Archivado"]`},
		"Type,Name,Regular price\nsubscription,A,1":                            {"woocommerce", `column Type: "subscription"`},
		"Type,Name,Regular price,Published\nsimple,A,1,borrador":               {"woocommerce", "column Published"},
		"Type,Name,Regular price,Sold individually?\nsimple,A,1,sí":            {"woocommerce", "column Sold individually?"},
		"Handle,Title,Price,Inventory policy\na,A,1,weiter":                    {"shopify", "column Inventory policy"},
		"Handle,Title,Price,Inventory tracker\na,A,1,false":                    {"shopify", "names no tracker"},
		"Token,Item Name,Price,Square Online Item Visibility\nk,A,1,verborgen": {"square", "is not one of visible"},
	} {
		_, err := planText(text, Source{Format: c.format})
		wantError(t, text, err, c.want)
	}
	for text, source := range map[string]Source{
		"sku,name,price,colour\na,A,1,red": {Absent: []string{"all"}},
		"Handle,Title,Price,Fit (product.metafields.custom.fit),Google Shopping / MPN\na,A,1,x,y": {Format: "shopify"},
		"Type,Name,Regular price,Meta: _colour,Attribute 9 name\nsimple,A,1,red,x":                {Format: "woocommerce"},
	} {
		if _, err := planText(text, source); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestWhatAnExportSaysAboutSellingIsKeptOrNamed(t *testing.T) {
	const sale = "Type,SKU,Name,Date sale price ends,Sale price,Regular price\nsimple,honey,Honey,%s,4,6"
	for _, c := range []struct{ ends, prices, want string }{
		{"2099-01-31 23:59:59", "", "--prices regular or --prices sale"},
		{"2099-01-31 23:59:59", "regular", "honey|Honey||600|0"},
		{"2099-01-31 23:59:59", "sale", "honey|Honey||400|0"},
		{"2020-01-31", "", "honey|Honey||600|0"},
		{"", "", "honey|Honey||400|0"},
		{"", "cheap", "--prices must be"},
	} {
		got, err := planText(fmt.Sprintf(sale, c.ends), Source{Format: "woocommerce", Prices: c.prices})
		if said := fmt.Sprint(described(got.items), err); !strings.Contains(said, c.want) {
			t.Errorf("%+v gave %s", c, said)
		}
	}

	got, err := planText("ID,Type,SKU,Name,Stock,Sold individually?,Regular price,Parent,Meta: maximum_allowed_quantity\n"+
		"2,variation,tee-s,Tee S,parent,0,9,TEE,\n1,variable,tee,Tee,30,1,,,\n3,simple,map,Map,5,0,4,,3", Source{Format: "woocommerce"})
	tilltest.Must(t, err)
	wantItems(t, "shared stock", got, "tee|Tee||0|30|inactive", "map|Map||400|5", "tee-s|Tee S|tee|900|0|unlimited")
	if small := got.items[2]; fmt.Sprint(small.Uses) != "[{tee 1}]" || *small.LimitPerOrder != 1 || got.items[1].LimitPerOrder != nil {
		t.Errorf("the items are %+v", got.items)
	}
	wantNotes(t, got.notes, `no place for the column "Meta: maximum_allowed_quantity"`)

	got, err = planText("Handle,Title,Price,Gift card,Included / Japan\ncard,Card,5,true,true\nmap,Map,4,false,false", Source{Format: "shopify"})
	tilltest.Must(t, err)
	wantNotes(t, got.notes, "\"Gift card\" (1 row):\n  row 2", "\"Included / Japan\" (1 row):\n  row 3")
}

func TestOrdinaryFilesAreNotRefused(t *testing.T) {
	got, err := planText("Handle,Title,Option1 Value,SKU,Price\nlily,Lily,Small,L,10\nlily,,Large,L,15\nivy,Ivy,Default Title,I,7", Source{Format: "shopify"})
	tilltest.Must(t, err)
	wantItems(t, "a shared SKU", got, "shopify:lily:Small|Lily Small|lily|1000|0", "shopify:lily:Large|Lily Large|lily|1500|0", "I|Ivy||700|0")
	wantNotes(t, got.notes, "share a SKU")

	for _, separator := range []string{",", ";", "\t", "|"} {
		text := strings.ReplaceAll("sku ~name   ~price\nfig ~ \"Fig~\"\"\"\" ~ dry\"  ~ \"600\" \nnut ~12\" Nut~300", "~", separator)
		got, err = planText(text, Source{})
		tilltest.Must(t, err)
		wantItems(t, "aligned", got, "fig|"+cell.OneLine("Fig"+separator+`"" `+separator+" dry")+"||600|0", `nut|12" Nut||300|0`)
	}

	l := &cell.Locale{Zone: time.UTC}
	for text, want := range map[string]string{
		"24 Dec 2027": "2027-12-24 00:00", "24.12.2027": "2027-12-24 00:00", "12/24/2027 9:30 PM": "2027-12-24 21:30", "4-sept-2027": "2027-09-04 00:00",
		"Friday, December 3rd, 2027, 10:00": "2027-12-03 10:00", "05/05/2027": "2027-05-05 00:00",
		"03/04/2027": "", "03.04.2027": "", "24/12/27": "", "31 Feb 2027": "", "13/13/2027": "", "1 Mai 2027": "",
	} {
		if at, err := l.Time(text); (err == nil) != (want != "") || err == nil && at.Format("2006-01-02 15:04") != want {
			t.Errorf("%q is read as %v, %v; want %q", text, at, err, want)
		}
	}
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	book := excelize.NewFile()
	style := func(from, to string, style excelize.Style) {
		id, err := book.NewStyle(&style)
		tilltest.Must(t, err)
		tilltest.Must(t, book.SetCellStyle("Sheet1", from, to, id))
	}
	save := func() string {
		var file bytes.Buffer
		tilltest.Must(t, book.Write(&file))
		return file.String()
	}
	day := time.Date(2027, 4, 3, 0, 0, 0, 0, time.UTC)
	for place, row := range map[string][]any{
		"A1": {"Spring"}, "A3": {"SKU", "Name", "Price", "Stock", "Active", "Starts at"},
		"A4": {7, "Bond, J", 0.1 + 4.4, 1200, true, day}, "A5": {"0080", "Text", 12, nil, false, day}, "A7": {8801234567890, "Barcode", 1, 1, nil, day.Add(10 * time.Hour)},
		"A8": {"x", "Short", 1, 1, nil, day},
	} {
		tilltest.Must(t, book.SetSheetRow("Sheet1", place, &row))
	}
	style("A4", "A4", excelize.Style{CustomNumFmt: new("000")})
	style("D4", "D4", excelize.Style{NumFmt: 3})
	style("F4", "F4", excelize.Style{NumFmt: 14})
	style("F5", "F5", excelize.Style{CustomNumFmt: new("dd/mm/yy")})
	style("F8", "F8", excelize.Style{NumFmt: 15})
	got, err := planText(save(), Source{Decimals: new(2)})
	tilltest.Must(t, err)
	wantItems(t, "workbook", got, "007|Bond, J||450|1200", "0080|Text||1200|0|inactive", "8801234567890|Barcode||100|1", "x|Short||100|1")
	for i, hour := range []int{0, 0, 10, 0} {
		if at := got.items[i].StartsAt; !at.Equal(time.Date(2027, 4, 3, hour, 0, 0, 0, berlin)) {
			t.Errorf("item %d starts at %v", i, at)
		}
	}

	_, err = book.NewSheet("Old")
	tilltest.Must(t, err)
	tilltest.Must(t, book.SetSheetRow("Old", "A1", &[]any{"sku", "name", "price"}))
	tilltest.Must(t, book.SetSheetRow("Old", "A9", &[]any{"a", "A", "free"}))
	for sheet, want := range map[string]string{"": `["Sheet1" "Old"]; pick one with --sheet`, "New": "is not one of", "old": "row 9, column price"} {
		_, err = planText(save(), Source{Sheet: sheet})
		wantError(t, sheet, err, want)
	}
	long := strings.Repeat("x", 32_000) // It is stored once.
	for row := range 4300 {
		tilltest.Must(t, book.SetCellStr("Old", fmt.Sprint("B", 10+row), long))
	}
	_, err = planText(save(), Source{Sheet: "Old"})
	wantError(t, "a small file that unpacks to a large one", err, "over 128 MiB")
}
