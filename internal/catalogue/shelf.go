package catalogue

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"till/client"
	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
)

// A shelf is a shop's items as an import found them. The API compares SKUs byte for byte, and a
// spreadsheet does not show all that they can differ in.
type shelf struct {
	items   map[string]*client.Item
	alike   map[string][]string // SKUs, by their likeness.
	deleted map[string]bool
}

func (c *Remote) shelf(ctx context.Context) (*shelf, error) {
	s := newShelf()
	for item, err := range c.items(ctx, client.ItemQuery{}) {
		if err != nil {
			return nil, err
		}
		s.put(item)
	}
	return s, nil
}

func newShelf() *shelf {
	return &shelf{items: map[string]*client.Item{}, alike: map[string][]string{}, deleted: map[string]bool{}}
}

func (s *shelf) put(item *client.Item) {
	s.items[item.SKU] = item
	s.know(item.SKU)
}

// know has lookalike find a SKU, though the shop may not have it yet.
func (s *shelf) know(sku string) {
	const plenty = 16
	if key := likeness(sku); len(s.alike[key]) < plenty {
		s.alike[key] = append(s.alike[key], sku)
	}
}

func likeness(sku string) string { return strings.ToLower(cell.Tidy(sku)) }

// match returns the shop's own spelling of a SKU, which was read from a cell that has it as written.
// A SKU that the shop lacks is returned as it is.
func (s *shelf) match(sku, written string, row int, report *sheet.Report) (string, bool) {
	for _, exact := range []string{written, sku} {
		if s.items[exact] != nil {
			return exact, true
		}
	}
	same := slices.DeleteFunc(slices.Clone(s.alike[likeness(sku)]), func(other string) bool {
		return s.items[other] == nil || cell.Tidy(other) != sku
	})
	switch len(same) {
	case 0:
		return sku, true
	case 1:
		report.Note("These SKUs stand for items whose own differ in spaces, or in how an accent is stored", row, "%+q is %+q", sku, same[0])
		return same[0], true
	default:
		report.Fail("row %d: the SKU %q could be any of %+q; write it as till export items does", row, sku, same)
		return sku, false
	}
}

// lookalike returns a SKU that differs from this one in case, or "".
func (s *shelf) lookalike(sku string) string {
	for _, other := range s.alike[likeness(sku)] {
		if cell.Tidy(other) != cell.Tidy(sku) {
			return other
		}
	}
	return ""
}

// missing puts in words that the shop lacks a SKU.
func (s *shelf) missing(sku string) string {
	if other := s.lookalike(sku); other != "" {
		return fmt.Sprintf("no item has the SKU %q, though one has %q", sku, other)
	}
	return fmt.Sprintf("no item has the SKU %q", sku)
}

// firstRows has the row in which each record of a file came first.
type firstRows map[string]int

// admit refuses a record that an earlier row has.
func (f firstRows) admit(r *reading, field, id string, row int) bool {
	first, repeated := f[id]
	if repeated {
		r.report.Fail("row %d, column %s: %q is also in row %d", row, r.table.Heading(field), id, first)
	} else {
		f[id] = row
	}
	return !repeated
}
