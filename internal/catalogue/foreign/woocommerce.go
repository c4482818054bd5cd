package foreign

import (
	"cmp"
	"errors"
	"html"
	"math"
	"slices"
	"strings"
	"time"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// WooCommerce writes a row for each product, and one for each variation of a variable product.
var wooCommerce = &Format{
	Name: "woocommerce", Program: "WooCommerce", read: readWooCommerce,
	Layout: sheet.Layout{
		Fields: []sheet.Field{
			field("id", "ID"),
			field("type", "Type"),
			field("sku", "SKU"),
			field("name", "Name"),
			field("published", "Published"),
			field("price", "Regular price"),
			field("sale_price", "Sale price"),
			field("sale_starts", "Date sale price starts"),
			field("sale_ends", "Date sale price ends"),
			field("in_stock", "In stock?"),
			field("stock", "Stock"),
			field("backorders", "Backorders allowed?"),
			field("sold_individually", "Sold individually?"),
			field("parent", "Parent"),
			field("option1", "Attribute 1 value(s)"),
			field("option2", "Attribute 2 value(s)"),
			field("option3", "Attribute 3 value(s)"),
		},
		Needs:    [][]string{{"name"}, {"price"}, {"id", "type"}},
		Wanted:   "WooCommerce's Type, Name and Regular price",
		Deciding: []string{"type", "sku", "published", "sale_price", "sale_starts", "sale_ends", "in_stock", "stock", "sold_individually", "parent"},
		Known: sheet.Headings(`GTIN*, Is featured?, Visibility in catalog*, Short description, Description, Tax status, Tax class,
			Low stock amount, Weight*, Length*, Width*, Height*, Allow customer reviews?, Purchase note, Categories, Tags*, Brands,
			Shipping class, Images, Download*, Grouped products, Upsells, Cross-sells, External URL, Button text, Position,
			Cost of goods, Attribute*, Meta:*`),
	},
	unkept: sheet.Headings("Meta:*quantity*, Meta:*qty*, Meta:*limit*, Meta:*price*"),
}

type wooReader struct {
	*reader
	// parents has each variable product under its SKU and under "id:10", as its variations name it in any case.
	parents map[string]wooParent
	// shared has the products whose stock some variation sells.
	shared map[string]bool
}

type wooParent struct {
	product, name                  string
	hidden, hasStock, isIndividual bool
}

func readWooCommerce(shared *reader) error {
	r := wooReader{shared, map[string]wooParent{}, map[string]bool{}}
	for row := range r.lookAhead() { // A variation may come before its parent.
		if !strings.Contains(cell.Word(row.Cell("type")), "variable") {
			continue
		}
		id, sku := r.id(row), r.text(row, "sku")
		parent := wooParent{
			product: cmp.Or(fitID(sku), r.madeID(id)), name: r.title(row),
			hidden: !r.published(row), hasStock: !cell.IsBlank(row.Cell("stock")), isIndividual: r.flag(row, "sold_individually", false),
		}
		r.parents["id:"+id], r.parents[cmp.Or(cell.Word(sku), "id:"+id)] = parent, parent
	}
	for row := range r.lookAhead() {
		if parent := r.parents[cell.Word(row.Cell("parent"))]; parent.hasStock && leavesStockToParent(row) {
			r.shared[parent.product] = true
		}
	}
	r.list(r.product)
	return nil
}

func leavesStockToParent(row sheet.Row) bool {
	stock := cell.Word(row.Cell("stock"))
	return stock == "" || stock == "parent"
}

// kind refuses a type that a plugin or a translation has made, since what its price means is unknown.
func (r wooReader) kind(row sheet.Row) string {
	kind := cell.Word(row.Cell("type"))
	for word := range strings.FieldsFuncSeq(kind, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains([]string{"simple", "variable", "variation", "grouped", "external", "downloadable", "virtual"}, word) {
			r.check(row, "type", errors.New("is not simple, variable, variation, grouped or external; write one of those, or delete the row"))
			break
		}
	}
	return kind
}

// part returns the inactive item that has a variable product's stock.
func (r wooReader) part(row sheet.Row, parent wooParent) *Listing {
	listing := &Listing{SKU: parent.product, Name: r.name(row, parent.name, nil), Active: new(false)}
	r.Report.Note("Variations that share their parent's stock use an inactive item, which has it", row.Number, "%q", listing.SKU)
	if !r.track(row, listing) {
		r.check(row, "stock", errors.New("is not a whole number, and variations share it"))
	}
	return listing
}

func (r wooReader) product(row sheet.Row) *Listing {
	var reason string
	switch kind, own := r.kind(row), r.parents[cmp.Or(cell.Word(row.Cell("sku")), "id:"+r.id(row))]; {
	case strings.Contains(kind, "variable") && r.shared[own.product]:
		return r.part(row, own)
	case strings.Contains(kind, "variable"), strings.Contains(kind, "grouped"):
		reason = "the row only groups others"
	case strings.Contains(kind, "external"):
		reason = "it is sold on another site"
	case cell.IsBlank(row.Cell("price") + row.Cell("sale_price")):
		reason = "there is no price"
	}
	if reason != "" {
		r.Report.Skip(reason, row.Number, cell.Tidy(row.Cell("name")))
		return nil
	}

	parent, title := r.parent(row), r.title(row)
	var options []string
	if title == parent.name { // It leaves the attributes out of a name if there are many, or long ones.
		options = r.options(row)
	}
	listing := &Listing{Name: r.name(row, title, options), Product: parent.product}
	listing.SKU = r.sku(row, cmp.Or(r.id(row), listing.Name))
	var isPriced bool
	if listing.Price, isPriced = r.price(row, listing.SKU); !isPriced {
		r.Report.Skip("there is no price", row.Number, listing.Name)
		return nil
	}
	if r.Table.Has("sold_individually") {
		listing.OnePerOrder = new(r.flag(row, "sold_individually", false) || parent.isIndividual)
	}
	if r.Table.Has("published") {
		listing.Active = new(r.published(row) && !parent.hidden)
	}
	if !r.stock(row, listing, parent) {
		return nil
	}
	return listing
}

// id is spelt as in the parent column, however a spreadsheet has formatted the number.
func (r wooReader) id(row sheet.Row) string {
	if cell.IsBlank(row.Cell("id")) {
		return ""
	}
	id, err := r.Locale.Count(row.Cell("id"), 0, math.MaxInt64)
	r.check(row, "id", err)
	return cell.OfNumber(id)
}

// title undoes the escapes, such as &amp;, with which WordPress keeps a title.
func (r wooReader) title(row sheet.Row) string {
	return cell.OneLine(html.UnescapeString(r.neededText(row, "name")))
}

// parent makes do with the name that a variation gives, if the export left its parent out.
func (r wooReader) parent(row sheet.Row) wooParent {
	named := r.text(row, "parent")
	if parent, found := r.parents[cell.Word(named)]; found {
		return parent
	}
	if id, byID := strings.CutPrefix(named, "id:"); byID {
		return wooParent{product: r.madeID(id)}
	}
	return wooParent{product: fitID(named)}
}

// published is 1. A draft is -1, what is private is 0, and what awaits review is 2.
func (r wooReader) published(row sheet.Row) bool {
	if status, err := r.Locale.Count(row.Cell("published"), -1, 2); err == nil {
		return status == 1
	}
	return r.flag(row, "published", true)
}

func (r wooReader) price(row sheet.Row, sku string) (_ int64, isPriced bool) {
	regular, hasRegular := int64(0), !cell.IsBlank(row.Cell("price"))
	if hasRegular {
		regular = r.money(row, "price")
	}
	if cell.IsBlank(row.Cell("sale_price")) || r.Prices == RegularPrices && hasRegular {
		return regular, true
	}
	sale, starts, ends := r.money(row, "sale_price"), r.time(row, "sale_starts"), r.time(row, "sale_ends")
	if cell.IsBareDate(row.Cell("sale_ends")) { // The sale includes that day.
		ends = ends.In(r.Locale.Zone).AddDate(0, 0, 1).Add(-time.Second)
	}
	switch {
	case hasRegular && sale >= regular, !ends.IsZero() && ends.Before(r.Now):
		return regular, hasRegular
	case starts.After(r.Now):
		r.Report.Note("A sale price that is yet to start is left out; import again then",
			row.Number, "%q is %s from %s", sku, r.Locale.OfMoney(sale), r.Locale.OfTime(starts))
		return regular, hasRegular
	case ends.IsZero():
	case r.Prices == "":
		r.check(row, "sale_ends", errors.New("ends a sale price, which till would keep for ever; say which to take with --prices regular or --prices sale"))
	case r.Prices == RegularPrices:
		return 0, false
	default:
		r.Report.Note("The price is a sale price that will end, and till will not end it; import again then",
			row.Number, "%q is %s until %s", sku, r.Locale.OfMoney(sale), r.Locale.OfTime(ends))
	}
	return sale, true
}

func (r wooReader) time(row sheet.Row, field string) time.Time {
	if cell.IsBlank(row.Cell(field)) {
		return time.Time{}
	}
	at, err := r.Locale.Time(row.Cell(field))
	r.check(row, field, err)
	return at
}

func (r wooReader) stock(row sheet.Row, listing *Listing, parent wooParent) (ok bool) {
	switch stock := cell.Word(row.Cell("stock")); {
	case parent.hasStock && leavesStockToParent(row):
		listing.Unlimited, listing.Part = new(true), parent.product
	case stock == "parent":
		listing.Unlimited = new(false)
		r.Report.Note("These variations share a parent's stock that the file lacks. New ones start at 0; till import stock sets it",
			row.Number, "%q", listing.SKU)
	case stock != "":
		if allowed := r.word(row, "backorders", "0", "1", "true", "false", "notify"); allowed == "1" || allowed == "true" || allowed == "notify" {
			r.noteBackorders(row, listing)
		}
		return r.track(row, listing)
	case !r.Table.Has("stock"):
		r.Report.Note("The file has no Stock column. New items start at 0; till import stock sets it", row.Number, "%q", listing.SKU)
	default: // Stock that is not counted is either there or gone.
		listing.Unlimited = new(cell.Word(row.Cell("in_stock")) == "backorder" || r.flag(row, "in_stock", true))
	}
	return true
}
