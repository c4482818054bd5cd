package foreign

import (
	"errors"
	"slices"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// Shopify writes a row for each variant and each further image. Only a product's first row has its
// title and status.
var shopify = &Format{
	Name: "shopify", Program: "Shopify", read: readShopify,
	Layout: sheet.Layout{
		Fields: []sheet.Field{
			field("handle", "URL handle", "Handle"),
			field("name", "Title"),
			field("published", "Published on online store", "Published"),
			field("status", "Status"),
			field("option1", "Option1 value"),
			field("option2", "Option2 value"),
			field("option3", "Option3 value"),
			field("sku", "SKU", "Variant SKU"),
			field("price", "Price", "Variant Price"),
			field("tracker", "Inventory tracker", "Variant Inventory Tracker"),
			field("stock", "Inventory quantity", "Variant Inventory Qty"),
			field("backorders", "Continue selling when out of stock", "Inventory policy", "Variant Inventory Policy"),
		},
		Needs:  [][]string{{"handle"}, {"name"}, {"price"}},
		Wanted: "Shopify's Handle, Title and Price",
	},
}

type shopifyReader struct {
	*reader
	products map[string]shopifyProduct // By handle.
}

type shopifyProduct struct {
	title  string
	active *bool
}

func readShopify(shared *reader) error {
	r := shopifyReader{shared, map[string]shopifyProduct{}}
	for row := range r.lookAhead() { // A sorted file has the titles anywhere.
		handle := cell.Tidy(row.Cell("handle"))
		if _, seen := r.products[handle]; !seen && !cell.IsBlank(row.Cell("name")) {
			r.products[handle] = shopifyProduct{r.text(row, "name"), r.active(row)}
		}
	}
	r.list(r.variant)
	return nil
}

func (r shopifyReader) active(row sheet.Row) *bool {
	if !r.Table.Has("published") && !r.Table.Has("status") {
		return nil
	}
	published := r.flag(row, "published", true)
	switch cell.Word(row.Cell("status")) {
	case "", "active", "unlisted": // Whoever has the link can buy what is unlisted.
		return &published
	case "draft", "archived":
	default:
		r.check(row, "status", errors.New("is not active, unlisted, draft or archived"))
	}
	return new(false)
}

func (r shopifyReader) variant(row sheet.Row) *Listing {
	handle, options := r.neededText(row, "handle"), r.options(row)
	product, titled := r.products[cell.Tidy(row.Cell("handle"))]
	switch unpriced := cell.IsBlank(row.Cell("price")); {
	case handle == "":
		return nil
	case unpriced && len(options) == 0 && cell.IsBlank(row.Cell("sku")+row.Cell("name")):
		r.Report.Skip("the row only adds an image", row.Number, handle)
		return nil
	case unpriced:
		r.Report.Skip("there is no price", row.Number, r.name(row, handle, options))
		return nil
	case !titled:
		r.check(row, "handle", errors.New("has no row with a title"))
		return nil
	}
	options = slices.DeleteFunc(options, func(value string) bool { return cell.Word(value) == "default title" })
	listing := &Listing{
		SKU:    r.sku(row, append([]string{handle}, options...)...),
		Name:   r.name(row, product.title, options),
		Price:  r.money(row, "price"),
		Active: product.active,
	}
	if len(options) > 0 {
		listing.Product = fitID(handle)
	}
	if !r.stock(row, listing) {
		return nil
	}
	return listing
}

func (r shopifyReader) stock(row sheet.Row, listing *Listing) (ok bool) {
	counted := !cell.IsBlank(row.Cell("stock"))
	tracked := counted
	if r.Table.Has("tracker") {
		tracked = !cell.IsBlank(row.Cell("tracker"))
	}
	if policy := cell.Word(row.Cell("backorders")); tracked && (policy == "continue" || policy == "true") {
		r.noteBackorders(row, listing)
	}
	switch {
	case tracked && counted:
		return r.track(row, listing)
	case !tracked && (r.Table.Has("tracker") || r.Table.Has("stock")):
		listing.Unlimited = new(true)
		return true
	case tracked:
		listing.Unlimited = new(false)
	}
	r.Report.Note("Shopify leaves the quantity out for a store with several locations. "+
		"New items without one start at 0; till import stock sets it", row.Number, "%q", listing.SKU)
	return true
}
