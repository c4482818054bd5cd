package foreign

import (
	"errors"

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
		Needs:    [][]string{{"handle"}, {"name"}, {"price"}},
		Wanted:   "Shopify's Handle, Title and Price",
		Deciding: []string{"published", "status", "sku", "option1", "tracker", "stock"},
		Known: sheet.Headings(`Body (HTML), Description, Vendor, Product category, Standard* Product Type, Custom Product Type, Type, Tags,
			Collection, Option* name, Option* linked to, *Barcode*, Variant Grams, *Weight*, *Fulfillment service, *Compare at price*,
			*Requires shipping, Variant Taxable, Charge tax, *Tax code, Cost per item, Unit price*, *Image*, Gift card, SEO*,
			Google Shopping*, *metafields*, Included*, Price*, Packed product*, Requires selling plan`),
	},
	unkept: sheet.Headings("Gift card, Included*, Price*, Requires selling plan, *limit*metafields*, *max*metafields*"),
}

type shopifyReader struct {
	*reader
	products map[string]shopifyProduct // By handle.
	skus     map[string]int            // The rows that have each.
}

type shopifyProduct struct {
	title  string
	active *bool
}

func readShopify(shared *reader) error {
	r := shopifyReader{shared, map[string]shopifyProduct{}, map[string]int{}}
	for row := range r.lookAhead() { // A sorted file has the titles anywhere.
		handle := cell.Tidy(row.Cell("handle"))
		if sku, _ := cell.ID(row.Cell("sku")); sku != "" && !cell.IsBlank(row.Cell("price")) {
			r.skus[sku]++
		}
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
	options = withoutDefaultTitle(options)
	listing := &Listing{
		SKU:    r.ownSKU(row, append([]string{handle}, options...)),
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

// ownSKU makes one for each of the variants that share a SKU, which Shopify allows.
func (r shopifyReader) ownSKU(row sheet.Row, ids []string) string {
	sku := r.sku(row, ids...)
	if r.skus[sku] <= 1 {
		return sku
	}
	made := r.madeID(ids...)
	r.Report.Note("Rows that share a SKU get made ones; an item that has the shared one is left as it is", row.Number, "%q for %q", made, sku)
	return made
}

func (r shopifyReader) stock(row sheet.Row, listing *Listing) (ok bool) {
	counted := !cell.IsBlank(row.Cell("stock"))
	tracked := counted
	if r.Table.Has("tracker") {
		tracked = !cell.IsBlank(row.Cell("tracker")) // Any app may be named.
		if set, err := cell.Flag(row.Cell("tracker")); err == nil && !set {
			r.check(row, "tracker", errors.New("names no tracker; leave it blank if the stock is not tracked"))
		}
	}
	if policy := r.word(row, "backorders", "deny", "continue", "true", "false"); tracked && (policy == "continue" || policy == "true") {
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
