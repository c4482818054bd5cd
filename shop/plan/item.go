package plan

import (
	"reflect"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// SaveItem creates an item or replaces its definition.
type SaveItem struct {
	SKU        string
	Definition shop.Definition
	// Kept names the fields, as in JSON, that stay as they are in an item that exists.
	Kept       []string
	GroupGiven bool
	OnlyCreate bool

	// deletions is a guess at how often the SKU has been deleted, until a verdict says.
	deletions int64
}

// Describe is part of Command.
func (*SaveItem) Describe() Description {
	return Description{Weight: 2, Writes: true, NeedsKey: true}
}

func (c *SaveItem) values(v values) values { return v.text("save item").whole(c) }

func (c *SaveItem) plan(p *planner) *plan {
	switch had := p.item(c.SKU); {
	case had == nil:
		return c.planNew(p)
	case c.OnlyCreate:
		return refuse(shop.Refusal{Code: shop.AlreadyExists, SKU: c.SKU})
	default:
		var dropsATerm shop.Cause
		if c.dropsATermOf(had) {
			dropsATerm = shop.DropsATerm
		}
		return p.redefine(c.SKU, had, patched(c.Definition, *had, c.Kept), dropsATerm)
	}
}

func (c *SaveItem) planNew(p *planner) *plan {
	item, deletions := c.Definition, account.Deletions.Of(c.SKU)
	if item.ByLocation && item.InitialStock > 0 {
		return refuse(shop.Refusal{Code: shop.InvalidRequest, Cause: shop.StockedFromTheStart})
	}
	item.Past = shop.Past{Life: c.deletions, Spread: item.ByLocation}
	made := oneOf(p.savings(c.SKU, nil, item, func(choice *post.Choice) {
		choice.Keep(c.deletions, c.deletions, shop.Refusal{}, deletions)
	})...)
	made.Reads = slices.Insert(made.Reads, 0, deletions)
	made.amend = func(outcome *Outcome, verdict *post.Verdict) {
		if outcome.Refusal != nil && outcome.Refusal.Code == "" {
			*outcome, c.deletions = Outcome{Ask: Again}, verdict.Values[0]
		}
	}
	return made
}

// dropsATermOf reports whether the save leaves out something that those who wait rely on.
func (c *SaveItem) dropsATermOf(had *shop.Definition) bool {
	has := &c.Definition
	return had.StartsAt != nil && has.StartsAt == nil || had.LineOpensAt != nil && has.LineOpensAt == nil ||
		had.MaxHeld != nil && has.MaxHeld == nil || had.LimitPerCustomer != nil && has.LimitPerCustomer == nil ||
		had.LimitGroup != c.SKU && !c.GroupGiven
}

// redefine has choices for an item that nobody waits for, and then some that keep the order of its waitlist,
// unless there is a cause not to.
func (p *planner) redefine(sku string, had *shop.Definition, next shop.Definition, inUse shop.Cause) *plan {
	if next.ByLocation && next.InitialStock > 0 && next.InitialStock != had.InitialStock {
		return refuse(shop.Refusal{Code: shop.InvalidRequest, Cause: shop.StockedFromTheStart})
	}
	if next.WaitlistOf(sku) != had.WaitlistOf(sku) {
		inUse = shop.ChangesWaitlist
	}
	movesStock := next.ByLocation != had.ByLocation
	if movesStock {
		inUse = shop.ChangesByLocation
	}
	next.Past = had.Past
	next.Spread = next.Spread || next.ByLocation
	unwaited, waited := next, next
	unwaited.Draw, unwaited.Drawn = 0, false
	waited.Drawn, waited.OpenedAt = had.Draw != 0 && (had.Drawn || had.HasStarted(p.Now)), min(had.WaitsFrom(), p.Now)

	choices := p.savings(sku, had, unwaited, func(choice *post.Choice) {
		refusal := shop.Refusal{Code: shop.InUse, SKU: sku, Cause: inUse}
		if choice.Keep(0, 0, refusal, account.Awaited.Of(sku)); movesStock {
			choice.Keep(0, 0, refusal, account.Available.Of(sku))
			choice.Keep(0, 0, refusal, account.Held.Of(sku), account.HeldUnlimited.Of(sku))
		}
	})
	if inUse != "" {
		return oneOf(choices...)
	}
	made := oneOf(append(choices, p.savings(sku, had, waited, func(*post.Choice) {})...)...)
	made.amend = func(outcome *Outcome, verdict *post.Verdict) {
		if outcome.Refusal != nil { // That it is waited for is no reason.
			outcome.Refusal = made.refusalOf(len(made.Choices)-1, verdict)
		}
	}
	return made
}

// PatchItem gives some fields of an item the values that they have in a definition.
type PatchItem struct {
	SKU        string
	Fields     []string // By their JSON names.
	Definition shop.Definition
}

// Describe is part of Command.
func (*PatchItem) Describe() Description {
	return Description{Weight: 2, Writes: true, NeedsKey: true}
}

func (c *PatchItem) values(v values) values { return v.text("patch item").whole(c) }

func (c *PatchItem) plan(p *planner) *plan {
	return p.withItem(c.SKU, func(had *shop.Definition) *plan {
		next := patched(*had, c.Definition, c.Fields)
		if cause := next.Flaw(); cause != "" {
			return refuse(shop.Refusal{Code: shop.InvalidRequest, Cause: cause})
		}
		return p.redefine(c.SKU, had, next, "")
	})
}

// patched returns a struct with some fields, named as in JSON, taken from another.
func patched[T any](into, from T, fields []string) T {
	for field, value := range reflect.ValueOf(&into).Elem().Fields() {
		if name := field.Tag.Get("json"); name != "" && slices.Contains(fields, name) {
			value.Set(reflect.ValueOf(from).FieldByIndex(field.Index))
		}
	}
	return into
}

// DeleteItem takes an item out of the shop. Orders keep their lines of it.
type DeleteItem struct{ SKU string }

// Describe is part of Command.
func (*DeleteItem) Describe() Description {
	return Description{Weight: 8, Writes: true, NeedsKey: true}
}

func (c *DeleteItem) values(v values) values { return v.text("delete item").text(c.SKU) }

func (c *DeleteItem) plan(p *planner) *plan {
	return p.withItem(c.SKU, func(item *shop.Definition) *plan {
		deleted := event.Event{Item: &shop.Item{SKU: c.SKU}, HadParts: partsOf(item), Draws: p.withdrawStart(c.SKU, item)}
		if item.Spread || item.Overridden {
			deleted.Locations = p.roster()
		}
		choice, inUse := post.Deleting(deleted), shop.Refusal{Code: shop.InUse, SKU: c.SKU}
		choice.Keep(0, 0, shop.Refusal{Code: shop.InUse, SKU: c.SKU, Cause: shop.IsAPart}, account.Users.Of(c.SKU))
		choice.Keep(0, 0, inUse, account.Held.Of(c.SKU), account.HeldUnlimited.Of(c.SKU))
		choice.Keep(0, 0, inUse, account.Awaited.Of(c.SKU))
		return oneOf(choice)
	})
}

// withItem plans a command by a rule that needs its item.
func (p *planner) withItem(sku string, rule func(*shop.Definition) *plan) *plan {
	if item := p.item(sku); item != nil {
		return rule(item)
	}
	return refuse(shop.Refusal{Code: shop.ItemNotFound, SKU: sku})
}
