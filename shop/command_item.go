package shop

import (
	"reflect"
	"slices"
)

// SaveItem creates an item or replaces its definition.
type SaveItem struct {
	SKU        string     `msgpack:"sku"`
	Definition Definition `msgpack:"definition"`
	GroupGiven bool       `msgpack:"group_given,omitempty"`
	OnlyCreate bool       `msgpack:"only_create,omitempty"`
}

// Describe is part of Command.
func (*SaveItem) Describe() Description {
	return Description{Name: "save_item", Weight: 2, Writes: true, Repeat: NeedsKey}
}

func (c *SaveItem) need(n *Needs) {
	n.item(c.SKU)
	n.counter(DeletionsOf(c.SKU))
	n.Define(c.SKU, &c.Definition) // A later request of the batch may be held to its limit.
}

func (c *SaveItem) judge(v *View) Verdict {
	item := v.State.Item(c.SKU)
	switch {
	case item == nil:
	case c.OnlyCreate:
		return refuse(AlreadyExists, c.SKU)
	case !item.Stock.Waiting.IsZero() && c.dropsATermOf(&item.Definition):
		return Verdict{Refusal: &Refusal{Code: InUse, SKU: c.SKU, Cause: DropsATerm}}
	default:
		return v.redefine(item, c.Definition)
	}
	item = &Item{SKU: c.SKU, Definition: c.Definition, Stock: Stock{Available: c.Definition.InitialStock}}
	item.Definition.Past = Past{Life: v.State.Counters[DeletionsOf(c.SKU)], Draw: drawFor(&c.Definition)}
	return Verdict{Event: ItemSaved, Item: item, Created: true}
}

// dropsATermOf reports whether the save leaves out something that those who wait rely on.
func (c *SaveItem) dropsATermOf(had *Definition) bool {
	has := &c.Definition
	return had.StartsAt != nil && has.StartsAt == nil || had.LineOpensAt != nil && has.LineOpensAt == nil ||
		had.MaxHeld != nil && has.MaxHeld == nil || had.LimitPerCustomer != nil && has.LimitPerCustomer == nil ||
		had.LimitGroup != c.SKU && !c.GroupGiven
}

func (c *SaveItem) values(v values) values   { return v.text("save item").whole(c) }
func (c *PatchItem) values(v values) values  { return v.text("patch item").whole(c) }
func (c *DeleteItem) values(v values) values { return v.text("delete item").whole(c) }

// patched returns a struct with some fields, named as in JSON, taken from another.
func patched[T any](into, from T, fields []string) T {
	for field, value := range reflect.ValueOf(&into).Elem().Fields() {
		if slices.Contains(fields, field.Tag.Get("json")) {
			value.Set(reflect.ValueOf(from).FieldByIndex(field.Index))
		}
	}
	return into
}

func (v *View) redefine(item *Item, definition Definition) Verdict {
	definition.Past = item.pastAfter(&definition, v.now())
	item.Definition = definition
	return Verdict{Event: ItemSaved, Item: item}
}

func (*SaveItem) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: ItemSaved, Item: n.item(verdict), Created: verdict.Created})
}

// PatchItem gives some fields of an item the values that they have in a definition.
type PatchItem struct {
	SKU        string     `msgpack:"sku"`
	Fields     []string   `msgpack:"fields,omitempty"` // By their JSON names.
	Definition Definition `msgpack:"definition"`
}

// Describe is part of Command.
func (*PatchItem) Describe() Description {
	return Description{Name: "patch_item", Weight: 2, Writes: true, Repeat: NeedsKey}
}

func (c *PatchItem) need(n *Needs) {
	n.item(c.SKU)
	n.Define(c.SKU, &c.Definition)
}

func (c *PatchItem) judge(v *View) Verdict {
	item := v.State.Item(c.SKU)
	if item == nil {
		return refuse(ItemNotFound, c.SKU)
	}
	patched := patched(item.Definition, c.Definition, c.Fields)
	if field := patched.Flaw(); field != "" {
		return refuseBecause(InvalidRequest, Cause(field))
	}
	return v.redefine(item, patched)
}

func (*PatchItem) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: ItemSaved, Item: n.item(verdict)})
}

// DeleteItem takes an item out of the shop. Orders keep their lines of it.
type DeleteItem struct {
	SKU string `msgpack:"sku"`
}

// Describe is part of Command.
func (*DeleteItem) Describe() Description {
	return Description{Name: "delete_item", Weight: 8, Writes: true, Repeat: NeedsKey}
}

func (c *DeleteItem) need(n *Needs) { n.item(c.SKU) }

func (c *DeleteItem) judge(v *View) Verdict {
	switch item := v.State.Item(c.SKU); {
	case item == nil:
		return refuse(ItemNotFound, c.SKU)
	case item.Stock.Held+item.Stock.HeldUnlimited > 0 || !item.Stock.Waiting.IsZero():
		return refuse(InUse, c.SKU)
	default:
		return Verdict{Event: ItemDeleted, Delta: -item.Stock.Available}
	}
}

func (c *DeleteItem) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: ItemDeleted, Item: &Item{SKU: c.SKU}, Delta: verdict.Delta})
}
