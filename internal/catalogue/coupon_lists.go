package catalogue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// A cell is kept whole, since it takes the shop's own names to tell where one ends.
var listCells = everywhere(
	func(text string) ([]string, error) { return []string{text}, nil },
	func(names []string) string { return strings.Join(names, "\n") },
)

// A nameList is a column of a coupon that names some of the shop's things.
type nameList struct {
	column, noun string
	most         int
	field        func(*client.Coupon) *[]string
	// has reports whether the shop has a name, and find returns the shop's spelling of one.
	has  func(text string) bool
	find func(text string, row int) (string, error)
}

// couponLists returns those that a file has.
func (c *Remote) couponLists(ctx context.Context, r *reading) (lists []nameList, _ error) {
	if r.table.Has("skus") || r.table.Has("products") {
		shelf, err := c.shelf(ctx)
		if err != nil {
			return nil, err
		}
		lists = append(lists, skuList(shelf, &r.report), productList(shelf, &r.report))
	}
	if r.table.Has("locations") {
		chain, err := c.locations(ctx)
		if err != nil {
			return nil, err
		}
		lists = append(lists, locationList(chain))
	}
	return lists, nil
}

func skuList(shelf *shelf, report *sheet.Report) nameList {
	return nameList{
		column: "skus", noun: "SKU", most: shop.MaxCouponSKUs, field: func(c *client.Coupon) *[]string { return &c.SKUs },
		has: func(text string) bool {
			sku, _ := cell.ID(text)
			return shelf.items[sku] != nil
		},
		find: func(text string, row int) (string, error) {
			sku, err := cell.ID(text)
			if sku, _ = shelf.match(sku, sku, row, report); shelf.items[sku] == nil {
				report.Note("A coupon names an item that the shop does not have", row, "%s", shelf.missing(sku))
			}
			return sku, err
		},
	}
}

func productList(shelf *shelf, report *sheet.Report) nameList {
	products := map[string]bool{}
	for _, item := range shelf.items {
		products[item.Product] = item.Product != ""
	}
	return nameList{
		column: "products", noun: "product", most: shop.MaxCouponSKUs, field: func(c *client.Coupon) *[]string { return &c.Products },
		has: func(text string) bool {
			product, _ := cell.ID(text)
			return products[product]
		},
		find: func(text string, row int) (string, error) {
			product, err := cell.ID(text)
			if !products[product] {
				report.Note("A coupon names a product that no item has", row, "%q", product)
			}
			return product, err
		},
	}
}

func locationList(chain locations) nameList {
	return nameList{
		column: "locations", noun: "location", most: shop.MaxLocations, field: func(c *client.Coupon) *[]string { return &c.Locations },
		has: func(text string) bool {
			_, err := chain.Typed(text)
			return err == nil
		},
		find: func(text string, _ int) (string, error) { return chain.Typed(text) },
	}
}

// read splits a cell. A line that is one of the shop's names is not split, whatever is in it.
func (l *nameList) read(row sheet.Row, report *sheet.Report) (names []string) {
	for line := range strings.SplitSeq(row.Cell(l.column), "\n") {
		parts := []string{line}
		if !l.has(line) {
			parts = strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;|", r) })
		}
		for _, part := range slices.DeleteFunc(parts, cell.IsBlank) {
			name, err := l.find(part, row.Number)
			if err != nil {
				report.FailCell(row, l.column, fmt.Errorf("has a %s that %w", l.noun, err))
				return nil
			} else if slices.Contains(names, name) {
				continue
			}
			if names = append(names, name); len(names) > l.most {
				report.FailCell(row, l.column, fmt.Errorf("has more than %d %ss", l.most, l.noun))
				return nil
			}
		}
	}
	if names == nil {
		report.FailCell(row, l.column, fmt.Errorf("has no %s; leave it blank for all", l.noun))
	}
	return names
}
