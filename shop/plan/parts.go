package plan

import (
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// supplied returns an item for a draft, which names the limited parts whose stock its event shows.
func (p *planner) supplied(sku string, definition shop.Definition) *shop.Item {
	return &shop.Item{SKU: sku, Definition: definition, Supplies: shop.SuppliesOf(&definition, func(sku string) *shop.Item {
		if part := p.item(sku); part != nil {
			return &shop.Item{Definition: *part}
		}
		return nil
	})}
}

// saving returns the choice that saves an item, if its parts exist and nothing comes to be nested.
func (p *planner) saving(sku string, had *shop.Definition, next shop.Definition, draws []*shop.Draw) *post.Choice {
	choice := post.Choose(draftOf(event.Event{
		Type: event.ItemSaved, Item: p.supplied(sku, next), Created: had == nil, HadParts: partsOf(had), Draws: draws,
	}))
	for _, used := range next.Parts() {
		switch part := p.item(used.SKU); {
		case used.SKU == sku, part != nil && part.Uses != nil:
			return choice.Refuse(shop.Refusal{Code: shop.InUse, SKU: used.SKU, Cause: shop.NestedParts})
		case part == nil:
			return choice.Refuse(shop.Refusal{Code: shop.ItemNotFound, SKU: used.SKU})
		}
	}
	if next.Uses != nil {
		choice.Keep(0, 0, shop.Refusal{Code: shop.InUse, SKU: sku, Cause: shop.NestedParts}, account.Users.Of(sku))
	}
	return choice
}

func partsOf(item *shop.Definition) (skus []string) {
	if item != nil {
		for _, part := range item.Parts() {
			skus = append(skus, part.SKU)
		}
	}
	return skus
}

// take gives a line what it would take of its item now, unless that needs a location which the order lacks.
func (c *cart) take(line *shop.Line, item *shop.Definition) *shop.Refusal {
	hasLocation := c.order.Location != ""
	if line.Taken = item.Takes(); item.ByLocation && !hasLocation {
		return &shop.Refusal{Code: shop.LocationNeeded, SKU: line.SKU}
	}
	line.Shared = hasLocation && !item.ByLocation
	for _, used := range item.Parts() {
		part := c.itemOrNone(used.SKU) // A part exists. If this server has yet to learn of it, the step stops before this plan.
		if part.ByLocation && !hasLocation {
			return &shop.Refusal{Code: shop.LocationNeeded, SKU: line.SKU, Part: used.SKU}
		}
		line.Parts = append(line.Parts, shop.TakenPart{
			SKU: used.SKU, Quantity: used.Quantity, Stock: !part.Unlimited, Life: part.Life, Shared: hasLocation && !part.ByLocation,
		})
	}
	return nil
}

// A demand is all that a cart takes of one stock.
type demand struct {
	sku, stock string
	item       *shop.Definition
	units      int64
	line       string // The first that needs the stock.
}

// demands sums the cart by stock, in the order of its lines.
func (c *cart) demands() []demand {
	demands := make([]demand, 0, c.order.StockCount())
	var places map[string]int // Without parts, no stock comes twice.
	if cap(demands) > len(c.order.Lines) {
		places = make(map[string]int, cap(demands))
	}
	for i := range c.order.Lines {
		line := &c.order.Lines[i]
		for taken := range line.Stocks() {
			place, known := places[taken.SKU]
			if !known {
				place, demands = len(demands), append(demands, demand{sku: taken.SKU, stock: taken.From(c.order.Location), item: c.items[i], line: line.SKU})
				if taken.SKU != line.SKU {
					demands[place].item = c.itemOrNone(taken.SKU)
				}
			}
			if places != nil {
				places[taken.SKU] = place
			}
			demands[place].units += taken.Quantity * line.Quantity
		}
	}
	return demands
}

func (d *demand) refusal(code shop.Code) shop.Refusal {
	if d.sku == d.line {
		return shop.Refusal{Code: code, SKU: d.line}
	}
	return shop.Refusal{Code: code, SKU: d.line, Part: d.sku}
}
