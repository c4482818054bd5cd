package foreign

import (
	"cmp"
	"html"
	"math"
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
			field("parent", "Parent"),
			field("option1", "Attribute 1 value(s)"),
			field("option2", "Attribute 2 value(s)"),
			field("option3", "Attribute 3 value(s)"),
		},
		Needs:  [][]string{{"name"}, {"price"}, {"id", "type"}},
		Wanted: "WooCommerce's Type, Name and Regular price",
	},
}

type wooReader struct {
	*reader
	// parents has each variable product under its SKU and under "id:10", as its variations name it.
	parents map[string]wooParent
}

type wooParent struct {
	product, name    string
	hidden, hasStock bool
}

func readWooCommerce(shared *reader) error {
	r := wooReader{shared, map[string]wooParent{}}
	for row := range r.lookAhead() { // A variation may come before its parent.
		if !strings.Contains(cell.Word(row.Cell("type")), "variable") {
			continue
		}
		id, sku := r.id(row), r.text(row, "sku")
		parent := wooParent{
			product: cmp.Or(fitID(sku), r.madeID(id)), name: r.title(row),
			hidden: !r.published(row), hasStock: !cell.IsBlank(row.Cell("stock")),
		}
		r.parents["id:"+id], r.parents[cmp.Or(sku, "id:"+id)] = parent, parent
	}
	r.list(r.product)
	return nil
}

func (r wooReader) product(row sheet.Row) *Listing {
	var reason string
	switch kind := cell.Word(row.Cell("type")); {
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
	listing.Price = r.price(row, listing.SKU)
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
	if parent, found := r.parents[named]; found {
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

func (r wooReader) price(row sheet.Row, sku string) int64 {
	if cell.IsBlank(row.Cell("sale_price")) {
		return r.money(row, "price")
	}
	sale := r.money(row, "sale_price")
	if cell.IsBlank(row.Cell("price")) {
		return sale
	}
	regular, starts, ends := r.money(row, "price"), r.time(row, "sale_starts"), r.time(row, "sale_ends")
	if cell.IsBareDate(row.Cell("sale_ends")) { // The sale includes that day.
		ends = ends.In(r.Locale.Zone).AddDate(0, 0, 1).Add(-time.Second)
	}
	switch {
	case sale >= regular, !ends.IsZero() && ends.Before(r.Now):
		return regular
	case starts.After(r.Now):
		r.Report.Note("A sale price that is yet to start is left out; import again then",
			row.Number, "%q is %d from %s", sku, sale, r.Locale.OfTime(starts))
		return regular
	case !ends.IsZero():
		r.Report.Note("The price is a sale price that will end, and till will not end it; import again then",
			row.Number, "%q is %d until %s, then %d", sku, sale, r.Locale.OfTime(ends), regular)
	}
	return sale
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
	case stock == "parent", stock == "" && parent.hasStock:
		listing.Unlimited = new(false)
		r.Report.Note("These variations share their parent's stock, and till keeps a stock for each. "+
			"New ones start at 0; till import stock sets it", row.Number, "%q", listing.SKU)
	case stock != "":
		if allowed := cell.Word(row.Cell("backorders")); allowed == "1" || allowed == "true" || allowed == "notify" {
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
