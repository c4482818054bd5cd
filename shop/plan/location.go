package plan

import (
	"slices"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// SaveLocation creates a location or replaces it.
type SaveLocation struct{ shop.Location }

// Describe is part of Command.
func (*SaveLocation) Describe() Description {
	return Description{Weight: 8, Writes: true, NeedsKey: true}
}

func (c *SaveLocation) values(v values) values { return v.text("save location").whole(c) }

func (c *SaveLocation) plan(p *planner) *plan {
	had := p.location(c.ID)
	saved := event.Event{Type: event.LocationSaved, Location: new(c.Location), Created: had == nil}
	if had == nil {
		if saved.Locations = append(slices.Clip(p.roster()), c.ID); len(saved.Locations) > shop.MaxLocations {
			return refuse(shop.Refusal{Code: shop.OutOfRange, Cause: shop.TooManyLocations})
		}
	}
	choice := post.Choose(draftOf(saved))
	choice.StirsAll = had != nil && had.Active != c.Active
	return oneOf(choice)
}

// OverrideItem says what differs about an item at a location.
type OverrideItem struct {
	SKU, Location string
	Override      shop.Override
}

// Describe is part of Command.
func (*OverrideItem) Describe() Description {
	return Description{Weight: 2, Writes: true, NeedsKey: true}
}

func (c *OverrideItem) values(v values) values { return v.text("override item").whole(c) }

func (c *OverrideItem) plan(p *planner) *plan {
	return p.withItemAt(c.SKU, c.Location, func(item *shop.Item) *plan {
		isFirst := !item.Definition.Overridden
		item.Definition.Overridden, item.Override = true, new(c.Override)
		return oneOf(post.Choose(draftOf(event.Event{Type: event.ItemOverridden, Item: item, Created: isFirst})))
	})
}

// location returns nil if there is none.
func (p *planner) location(id string) *shop.Location {
	if id == "" {
		return nil
	}
	location, _ := p.definition(shop.LocationTopic.Of(id)).(*shop.Location)
	return location
}

// unknownLocation refuses the first of some ids that is given, and is no location's.
func (p *planner) unknownLocation(ids ...string) *shop.Refusal {
	if slices.ContainsFunc(ids, func(id string) bool { return id != "" && p.location(id) == nil }) {
		return &shop.Refusal{Code: shop.LocationNotFound}
	}
	return nil
}

func (p *planner) roster() []string {
	if ids, found := p.definition(shop.Roster).(*[]string); found {
		return *ids
	}
	return nil
}

// A source returns a topic's definition, or nil.
type source func(shop.Topic) any

// overrideOf returns an item's at a location, or nil. Few items have any, so the rest cost no reading.
func (defined source) overrideOf(sku string, item *shop.Definition, location string) *shop.Override {
	if location == "" || !item.Overridden {
		return nil
	}
	override, _ := defined(shop.OverrideTopic.Of(shop.Pair(sku, location))).(*shop.Override)
	return override
}

// isClosed reports whether a location, if one is given, is not active.
func (defined source) isClosed(location string) bool {
	if location == "" {
		return false
	}
	found, _ := defined(shop.LocationTopic.Of(location)).(*shop.Location)
	return found == nil || !found.Active
}

// asSoldAt returns an item as an order at a location, or at none, meets it.
func (defined source) asSoldAt(sku string, item *shop.Definition, location string) *shop.Definition {
	if item = item.With(defined.overrideOf(sku, item, location)); defined.isClosed(location) {
		return item.With(&shop.Override{Active: new(false)})
	}
	return item
}

// withItemAt plans a command by a rule that needs its item as it is at a location, or at none.
func (p *planner) withItemAt(sku, location string, rule func(*shop.Item) *plan) *plan {
	unknown := p.unknownLocation(location)
	return p.withItem(sku, func(definition *shop.Definition) *plan {
		if unknown != nil {
			return refuse(*unknown)
		}
		return rule(p.itemAt(sku, definition, location))
	})
}

func (p *planner) itemAt(sku string, definition *shop.Definition, location string) *shop.Item {
	item, defined := p.supplied(sku, *definition), source(p.definition)
	item.Location, item.Override, item.Closed = location, defined.overrideOf(sku, definition, location), defined.isClosed(location)
	return item
}
