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

type inventoryReader struct {
	*reader
	location string
}

func readInventory(shared *reader) (err error) {
	r, layout := inventoryReader{reader: shared}, shared.format.Layout
	hasCounts := slices.ContainsFunc([]string{"new", "on_hand", "available"}, r.Table.Has)
	switch {
	case slices.ContainsFunc(r.Table.Headings(), func(heading string) bool {
		return slices.Contains([]string{"price", "variantprice"}, sheet.Key(heading))
	}):
		return fmt.Errorf("the file is Shopify's export of products; export the inventory instead, or use till import items")
	case hasCounts:
		var names []string
		seen := map[string]bool{}
		for row := range r.lookAhead() {
			if name := cell.Tidy(row.Cell("location")); len(names) <= maxLocations && !seen[sheet.Key(name)] {
				seen[sheet.Key(name)], names = true, append(names, name)
			}
		}
		if r.location, err = r.pickLocation(names); err == nil {
			err = r.Table.CheckUnknown(layout, r.Absent)
		}
	case r.Table.Has("location") || len(r.Table.Unknown(layout)) == 0:
		return fmt.Errorf("the file has no column of stock, such as On hand (current); --column on_hand=HEADING reads one of another name")
	default:
		var heading string
		heading, err = r.pickLocation(r.Table.Unknown(layout))
		r.Table.Bind("available", heading)
	}
	if err == nil {
		r.list(r.count)
	}
	return err
}

func (r inventoryReader) count(row sheet.Row) *Listing {
	if sheet.Key(row.Cell("location")) != sheet.Key(r.location) {
		return nil
	}
	listing := &Listing{MadeSKU: r.madeID(append([]string{r.neededText(row, "handle")}, withoutDefaultTitle(r.options(row))...)...)}
	sku, err := cell.ID(row.Cell("sku"))
	r.check(row, "sku", err)
	listing.SKU = cmp.Or(sku, listing.MadeSKU)

	fields := slices.DeleteFunc([]string{"new", "on_hand", "available"}, func(field string) bool { return cell.IsBlank(row.Cell(field)) })
	if len(fields) == 0 || cell.Word(row.Cell(fields[0])) == notStocked {
		r.Report.Skip("it is not stocked at the location", row.Number, listing.SKU)
		return nil
	}
	units := r.units(row, fields[0])
	if fields[0] != "available" {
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
	return listing
}

func (r inventoryReader) units(row sheet.Row, field string) int64 {
	if word := cell.Word(row.Cell(field)); word == "" || word == notStocked {
		return 0
	}
	units, err := r.Locale.Count(row.Cell(field), -shop.MaxStock, shop.MaxStock)
	r.check(row, field, err)
	return units
}
