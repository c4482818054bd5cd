package catalogue

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"till/client"
	"till/internal/catalogue/cell"
	"till/shop"
)

// A cell has its parts as in "2 x seat; programme". An export puts each on a line of its own, with its
// quantity, and such a line is not split if it names one of the shop's SKUs.
var partCells = everywhere(
	func(string) ([]client.Quantity, error) { return nil, nil }, // It takes the whole file to read them.
	func(parts []client.Quantity) string {
		lines := make([]string, len(parts))
		for i, part := range parts {
			lines[i] = fmt.Sprintf("%d x %s", part.Quantity, cell.OfText(part.SKU))
		}
		return strings.Join(lines, "\n")
	},
)

var countedPart = regexp.MustCompile(`^\s*(\d+)(?: *× ?| *[xX] )(.+)$`)

// A usesCell is one that has yet to be read, since it may name an item of a later row.
type usesCell struct {
	item     *client.Item
	row      int
	text     string
	hasStock bool
}

// addUsers adds the rows that have parts, once all others are known.
func (p *itemPlanner) addUsers() {
	for _, user := range p.users {
		parts, err := p.readParts(user)
		if err != nil {
			p.report.Fail("row %d, column %s: %q %v", user.row, p.table.Heading("uses"), user.text, err)
		}
		user.item.Uses = parts
		p.add(user.item, user.row, user.hasStock)
	}
	p.checkNesting()
}

func (p *itemPlanner) readParts(user usesCell) (parts []client.Quantity, _ error) {
	for line := range strings.SplitSeq(user.text, "\n") {
		written := []string{line}
		if _, err := p.readPart(line, user.row); err != nil {
			written = strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;|", r) })
		}
		for _, text := range slices.DeleteFunc(written, cell.IsBlank) {
			part, err := p.readPart(text, user.row)
			switch {
			case err != nil:
				return nil, err
			case slices.ContainsFunc(parts, func(earlier client.Quantity) bool { return earlier.SKU == part.SKU }):
				return nil, fmt.Errorf("has %q twice", part.SKU)
			case len(parts) == shop.MaxParts:
				return nil, fmt.Errorf("has more than %d parts", shop.MaxParts)
			}
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil, errors.New("has no part; leave it blank for none")
	}
	return parts, nil
}

func (p *itemPlanner) readPart(text string, row int) (client.Quantity, error) {
	quantity, written := 1, text
	if counted := countedPart.FindStringSubmatch(text); counted != nil {
		quantity, _ = strconv.Atoi(counted[1]) // One that is too large comes out as the largest.
		written = counted[2]
	}
	sku, err := cell.ID(written)
	if err != nil {
		return client.Quantity{}, fmt.Errorf("has a SKU that %w", err)
	}
	sku, _ = p.shelf.match(sku, written, row, &p.report)
	if _, inFile := p.seen[sku]; !inFile && p.shelf.items[sku] == nil {
		return client.Quantity{}, errors.New("names a part, and " + p.shelf.missing(sku))
	} else if quantity < 1 || quantity > shop.MaxPartQuantity {
		return client.Quantity{}, fmt.Errorf("has a quantity that is not from 1 to %d", shop.MaxPartQuantity)
	}
	return client.Quantity{SKU: sku, Quantity: int64(quantity)}, nil
}

// checkNesting fails the rows after which a part would have parts.
func (p *itemPlanner) checkNesting() {
	if len(p.users) == 0 {
		return
	}
	uses := map[string][]client.Quantity{}
	for sku, item := range p.shelf.items {
		if _, inFile := p.seen[sku]; !inFile {
			uses[sku] = item.Uses
		}
	}
	for _, user := range p.users {
		uses[user.item.SKU] = user.item.Uses
	}
	isPart := map[string]bool{}
	for _, parts := range uses {
		for _, part := range parts {
			isPart[part.SKU] = true
		}
	}
	for _, user := range p.users {
		if isPart[user.item.SKU] || slices.ContainsFunc(user.item.Uses, func(part client.Quantity) bool { return uses[part.SKU] != nil }) {
			p.report.Fail("row %d, column %s: with the parts of %q, a part would have parts", user.row, p.table.Heading("uses"), user.item.SKU)
		}
	}
}
