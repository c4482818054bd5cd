package foreign

import (
	"cmp"
	"fmt"
	"slices"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// ShopifyInventory is Shopify's export of stock. It has a row for each variant and location, or else a row for
// each variant, and a column of available units for each location.
var ShopifyInventory = &Format{
	Name: shopify.Name, Program: "Shopify's inventory", read: readInventory,
	Layout: sheet.Layout{
		Fields: []sheet.Field{
			field("handle", "Handle", "URL handle"),
			field("option1", "Option1 Value"),
			field("option2", "Option2 Value"),
			field("option3", "Option3 Value"),
			field("sku", "SKU"),
			field("location", "Location"),
			field("new", "On hand (new)"),
			field("on_hand", "On hand (current)", "On hand"),
			field("available", "Available (not editable)", "Available"),
			field("committed", "Committed (not editable)", "Committed"),
			field("unavailable", "Unavailable (not editable)", "Unavailable"),
		},
		Needs:    [][]string{{"handle"}, {"sku", "option1"}},
		Wanted:   "Shopify's Handle and SKU",
		Deciding: []string{"sku", "new", "on_hand", "available", "committed", "unavailable"},
		Known:    sheet.Headings("Title, Option* Name, HS Code, COO, Bin name, Incoming*, *Barcode*"),
	},
}

const notStocked = "not stocked"

// countFields has the one that wins first.
var countFields = []string{"new", "on_hand", "available"}

type inventoryReader struct{ *reader }

func readInventory(shared *reader) error {
	r, layout := inventoryReader{shared}, shared.format.Layout
	switch {
	case slices.ContainsFunc(r.Table.Headings(), func(heading string) bool {
		return slices.Contains([]string{"price", "variantprice"}, sheet.Key(heading))
	}):
		return fmt.Errorf("the file is Shopify's export of products; export the inventory instead, or use till import items")
	case slices.ContainsFunc(countFields, r.Table.Has):
		return r.readByRow()
	case r.Table.Has("location") || len(r.Table.Unknown(layout)) == 0:
		return fmt.Errorf("the file has no column of stock, such as On hand (current); --column on_hand=HEADING reads one of another name")
	default:
		return r.readByColumn()
	}
}

func (r inventoryReader) readByRow() error {
	var names []string
	seen := map[string]bool{}
	for row := range r.lookAhead() {
		if name := row.Cell("location"); len(names) <= shop.MaxLocations && !seen[cell.Word(name)] {
			seen[cell.Word(name)], names = true, append(names, cell.Tidy(name))
		}
	}
	if r.Chain != nil && len(names) > 1 { // Such a row fails by itself.
		names = slices.DeleteFunc(names, cell.IsBlank)
	}
	sites, err := r.pickSites(names)
	if err = cmp.Or(err, r.Table.CheckUnknown(r.format.Layout, r.Absent)); err != nil {
		return err
	}
	byName := map[string]site{}
	for _, at := range sites {
		byName[cell.Word(at.name)] = at
	}
	r.list(func(row sheet.Row) *Listing {
		at, isPicked := byName[cell.Word(row.Cell("location"))]
		if !isPicked {
			if r.Location == "" {
				r.check(row, "location", errBlank)
			}
			return nil
		}
		listing := r.variant(row)
		if !r.count(row, listing, at, countFields) {
			return nil
		}
		at.takeStock(listing)
		return listing
	})
	return nil
}

func (r inventoryReader) readByColumn() error {
	sites, err := r.pickSites(r.Table.Unknown(r.format.Layout))
	if err != nil {
		return err
	}
	for _, at := range sites {
		r.Table.Bind(at.field("available"), at.name)
	}
	r.list(func(row sheet.Row) *Listing {
		listing, isStocked := r.variant(row), false
		for _, at := range sites {
			if r.count(row, listing, at, []string{at.field("available")}) {
				at.takeStock(listing)
				isStocked = true
			}
		}
		if !isStocked {
			return nil
		}
		return listing
	})
	return nil
}

func (r inventoryReader) variant(row sheet.Row) *Listing {
	listing := &Listing{MadeSKU: r.madeID(append([]string{r.neededText(row, "handle")}, withoutDefaultTitle(r.options(row))...)...)}
	sku, err := cell.ID(row.Cell("sku"))
	r.check(row, "sku", err)
	listing.SKU = cmp.Or(sku, listing.MadeSKU)
	return listing
}

// count gives the listing the stock in the first of some fields that is not blank, and reports whether there is one.
func (r inventoryReader) count(row sheet.Row, listing *Listing, at site, fields []string) bool {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return cell.IsBlank(row.Cell(field)) })
	if len(fields) == 0 || cell.Word(row.Cell(fields[0])) == notStocked {
		r.Report.Skip("it is not stocked at the location", row.Number, listing.SKU+at.where())
		return false
	}
	units := r.units(row, fields[0])
	if fields[0] == "new" || fields[0] == "on_hand" {
		// What is on hand includes units that Shopify has sold, or set aside. They must not be sold again.
		reserved := r.units(row, "committed") + r.units(row, "unavailable")
		if slices.Contains(fields, "on_hand") && slices.Contains(fields, "available") {
			reserved = r.units(row, "on_hand") - r.units(row, "available")
		}
		if units -= reserved; reserved > 0 {
			r.Report.Note("Units that are committed or unavailable are left out of the count", row.Number, "%d of %q", reserved, listing.SKU)
		}
	}
	r.setStock(row, listing, units)
	return true
}

func (r inventoryReader) units(row sheet.Row, field string) int64 {
	if word := cell.Word(row.Cell(field)); word == "" || word == notStocked {
		return 0
	}
	units, err := r.Locale.Count(row.Cell(field), -shop.MaxStock, shop.MaxStock)
	r.check(row, field, err)
	return units
}
