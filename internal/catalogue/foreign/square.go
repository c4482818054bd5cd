package foreign

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// Square writes a row for each variation of an item, and a set of columns for each location.
var square = &Format{
	Name: "square", Program: "Square", read: readSquare,
	Layout: sheet.Layout{
		Fields: []sheet.Field{
			field("token", "Token"),
			field("name", "Item Name"),
			field("variation", "Variation Name"),
			field("option1", "Option Value 1"),
			field("option2", "Option Value 2"),
			field("option3", "Option Value 3"),
			field("sku", "SKU"),
			field("price", "Price"),
			field("sale_price", "Online Sale Price"),
			field("archived", "Archived"),
			field("sellable", "Sellable"),
			field("visibility", "Square Online Item Visibility"),
			// The headings of these end in the location's name.
			field("stock"),
			field("enabled"),
			field("local_price"),
		},
		Needs:    [][]string{{"name"}, {"price"}, {"token", "variation"}},
		Wanted:   "Square's Token, Item Name and Price",
		Deciding: []string{"sku", "sale_price", "archived", "sellable", "stock", "enabled", "local_price"},
		Known: sheet.Headings(`Reference Handle, Customer-facing Name, Description, Categor*, Reporting Category, SEO*, Permalink, GTIN,
			Item Type, Weight*, Social Media*, Shipping Enabled, Self-serve Ordering*, Delivery Enabled, Pickup Enabled, Unit and Precision,
			Contains Alcohol, Stockable, Skip Detail Screen*, Option Name*, Option Value*, Default Unit Cost, Default Vendor*, Calories,
			Dietary*, Allergens, Preselect*, Auto Add*, Stock-by*, Sell-by*, Enabled*, Current Quantity*, New Quantity*, Stock Alert*, Price*,
			Modifier Set*, Tax*`),
	},
	unkept: sheet.Headings("New Quantity*, Unit and Precision, Contains Alcohol, Modifier Set*, Stock-by*, Sell-by*"),
}

const variablePrice = "variable"

var locationHeading = regexp.MustCompile(`(?is)^\s*(?:current[\s_-]*quantity|enabled)[\s_-]*(.*?)\s*$`)

type squareReader struct {
	*reader
	items map[string]squareItem // By name: the export has no id for an item.
	sites []site                // Nil if the columns of one location are read as the whole shop's.
	// counts has the field of each location's stock, picked or not.
	counts []string
}

type squareItem struct {
	variations int
	archived   bool
}

func readSquare(shared *reader) error {
	r := squareReader{reader: shared, items: map[string]squareItem{}}
	sites, err := r.pickSites(r.locations())
	if err != nil {
		return err
	} else if len(sites) > 1 && slices.ContainsFunc([]string{"stock", "enabled", "local_price"}, r.Table.Has) {
		return errors.New("--column names one location's column, and the file has several; pick one with --location")
	}
	for _, at := range sites {
		r.Table.Bind(at.field("stock"), "Current Quantity "+at.name)
		r.Table.Bind(at.field("enabled"), "Enabled "+at.name)
		r.Table.Bind(at.field("local_price"), "Price "+at.name)
	}
	if sites[0].id != "" {
		r.sites = sites
		for _, name := range r.locations() {
			r.counts = append(r.counts, "count at "+name)
			r.Table.Bind("count at "+name, "Current Quantity "+name)
		}
		r.counts = slices.DeleteFunc(append(r.counts, "stock"), func(field string) bool { return !r.Table.Has(field) })
	}
	for row := range r.lookAhead() {
		name := cell.Tidy(row.Cell("name"))
		item := r.items[name]
		if item.variations++; item.variations == 1 { // Later rows may leave it blank.
			item.archived, _ = cell.Flag(row.Cell("archived"))
		}
		r.items[name] = item
	}
	r.list(r.variation)
	return nil
}

func (r squareReader) locations() (names []string) {
	seen := map[string]bool{}
	for _, heading := range r.Table.Headings() {
		if match := locationHeading.FindStringSubmatch(heading); match != nil && !seen[cell.Word(match[1])] {
			seen[cell.Word(match[1])], names = true, append(names, match[1])
		}
	}
	return names
}

func (r squareReader) variation(row sheet.Row) *Listing {
	title, item := r.neededText(row, "name"), r.items[cell.Tidy(row.Cell("name"))]
	options := r.options(row)
	if name := r.text(row, "variation"); name != "" {
		options = []string{name}
	}
	ids := append([]string{title}, options...)
	if token := r.text(row, "token"); token != "" {
		ids = []string{token}
	}
	if item.variations == 1 && strings.EqualFold(cmp.Or(options...), "Regular") { // Square's name for no option.
		options = nil
	}
	listing := &Listing{Name: r.name(row, title, options)}
	if len(options) > 0 {
		listing.Product = fitID(title)
	}

	priceField := "local_price"
	if cell.IsBlank(row.Cell(priceField)) || r.sites != nil {
		priceField = "price"
	}
	if price := cell.Word(row.Cell(priceField)); price == "" || price == variablePrice {
		r.Report.Skip("the price is variable", row.Number, listing.Name)
		return nil
	}
	if !r.flag(row, "sellable", true) {
		r.Report.Skip("it is not sellable", row.Number, listing.Name)
		return nil
	}
	listing.SKU = r.sku(row, ids...)
	listing.Price = r.price(row, priceField, listing.SKU)
	r.publish(row, listing, item)
	switch {
	case r.sites != nil:
		return r.withBranches(row, listing)
	case !r.Table.Has("stock"):
		r.Report.Note("The file has no Current Quantity column. New items start at 0; till import stock sets it", row.Number, "%q", listing.SKU)
	case isUntracked(row.Cell("stock")):
		listing.Unlimited = new(true)
	case !r.track(row, listing):
		return nil
	}
	return listing
}

func isUntracked(stock string) bool { return cell.IsBlank(stock) || cell.Word(stock) == "no" }

// withBranches adds what the row says of each location. A listing that no location of the file counts is unlimited.
func (r squareReader) withBranches(row sheet.Row, listing *Listing) *Listing {
	for _, at := range r.sites {
		stock, enabled, price := at.field("stock"), at.field("enabled"), at.field("local_price")
		branch := Branch{Location: at.id, HasPrice: at.name != "" && r.Table.Has(price)}
		if r.Table.Has(enabled) {
			branch.Active = new(r.flag(row, enabled, true))
		}
		if cell.Word(row.Cell(price)) == variablePrice {
			r.Report.Note("The price is variable at a location, so they are not on sale there", row.Number, "%q at %s", listing.SKU, at.id)
			branch.Active = new(false)
		} else if branch.HasPrice && !cell.IsBlank(row.Cell(price)) {
			branch.Price = new(r.price(row, price, listing.SKU))
		}
		if !isUntracked(row.Cell(stock)) && !r.trackFrom(stock, row, listing) {
			return nil
		}
		branch.Stock, listing.Stock = listing.Stock, nil
		listing.Branches = append(listing.Branches, branch)
	}
	if len(r.counts) > 0 {
		listing.Unlimited = new(!slices.ContainsFunc(r.counts, func(field string) bool { return !isUntracked(row.Cell(field)) }))
	}
	return listing
}

func (r squareReader) price(row sheet.Row, field, sku string) int64 {
	regular := r.money(row, field)
	if cell.IsBlank(row.Cell("sale_price")) || r.Prices == RegularPrices {
		return regular
	}
	sale := r.money(row, "sale_price")
	if sale < regular {
		r.Report.Note("The price is the online sale price", row.Number, "%q is %s, down from %s", sku, r.Locale.OfMoney(sale), r.Locale.OfMoney(regular))
	}
	return min(sale, regular)
}

func (r squareReader) publish(row sheet.Row, listing *Listing, item squareItem) {
	archived, enabled := r.flag(row, "archived", item.archived), r.sites != nil || r.flag(row, "enabled", true)
	if r.Table.Has("archived") || r.sites == nil && r.Table.Has("enabled") {
		listing.Active = new(enabled && !archived)
	}
	if shown := r.word(row, "visibility", "visible", "hidden", "unavailable"); enabled && !archived && cmp.Or(shown, "visible") != "visible" {
		r.Report.Note("These are not shown on Square Online, but are sold at the counter, so they count as active", row.Number, "%q", listing.SKU)
	}
}
