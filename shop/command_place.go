package shop

import "github.com/google/uuid"

// PlaceOrder buys a cart, or holds it if HoldSeconds is set. Its lines have distinct SKUs.
type PlaceOrder struct {
	// These set one buyer apart from the next, and are stored beside the command. The rest are its
	// terms, which a crowd shares.
	ID        uuid.UUID `msgpack:"-"`
	Customer  string    `msgpack:"-"`
	Reference string    `msgpack:"-"`

	Lines         []Quantity `msgpack:"lines"`
	Payment       Payment    `msgpack:"payment"`
	HoldSeconds   int64      `msgpack:"hold_seconds,omitempty"`
	ExpectedTotal *int64     `msgpack:"expected_total,omitempty"`
}

// Describe is part of Command.
func (c *PlaceOrder) Describe() Description {
	return Description{Name: "place", Weight: len(c.Lines), Writes: true}
}

func (c *PlaceOrder) values(v values) values {
	return v.text("place").text(c.Customer).lines(c.Lines).text(string(c.Payment)).
		number(c.HoldSeconds).optional(c.ExpectedTotal).text(c.Reference)
}

// AppendTerms appends bytes that are the same for two orders if, and only if, their terms are.
func (c *PlaceOrder) AppendTerms(b []byte) []byte {
	terms := *c
	terms.Customer, terms.Reference = "", ""
	return terms.values(b)
}

func (c *PlaceOrder) need(n *Needs) {
	if c.Payment == Points {
		n.counter(BalanceOf(c.Customer))
	}
	for _, line := range c.Lines {
		n.purchase(c.Customer, line.SKU)
	}
}

func (c *PlaceOrder) judge(v *View) Verdict {
	lines := make([]Line, len(c.Lines))
	for i, wanted := range c.Lines {
		definition, found := v.State.Definitions[wanted.SKU]
		if !found {
			return refuse(ItemNotFound, wanted.SKU)
		}
		lines[i] = Line{SKU: wanted.SKU, Quantity: wanted.Quantity, UnitPrice: definition.Price, Taken: definition.takes()}
	}
	for _, line := range lines {
		if definition := v.State.Definitions[line.SKU]; !definition.onSale(v.now()) {
			return refuse(NotOnSale, line.SKU)
		}
	}
	if verdict := v.checkGoods(c.Customer, lines); verdict.Refusal != nil {
		return verdict
	}

	total := TotalOf(lines)
	switch {
	case total > MaxAmount:
		return refuse(OutOfRange, "")
	case c.ExpectedTotal != nil && *c.ExpectedTotal != total:
		return refuse(PriceChanged, "")
	case !v.canPay(c.Customer, c.Payment, total):
		return refuse(InsufficientPoints, "")
	case c.HoldSeconds > 0:
		return Verdict{Event: OrderHeld, Lines: lines, ExpiresAt: v.now().plusSeconds(c.HoldSeconds)}
	default:
		return Verdict{Event: OrderConfirmed, Lines: lines}
	}
}

func (c *PlaceOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	order := &Order{
		ID: c.ID, Version: 1, Customer: c.Customer, Payment: c.Payment, Reference: c.Reference,
		Lines: verdict.Lines, Total: TotalOf(verdict.Lines), CreatedAt: n.at, BusinessDate: n.day,
	}
	if verdict.Event == OrderHeld {
		order.Status, order.ExpiresAt = Held, verdict.ExpiresAt
	} else {
		order.Status, order.ConfirmedAt = Confirmed, n.at
	}
	return n.emit(Event{Type: verdict.Event, Order: order})
}

// checkGoods refuses lines whose allowance or stock is not there.
func (v *View) checkGoods(customer string, lines []Line) Verdict {
	wanted := map[string]int64{}
	for _, line := range lines {
		if line.Taken.Group != "" {
			wanted[line.Taken.Group] += line.Quantity
		}
	}
	for _, line := range lines {
		group := line.Taken.Group
		if group == "" {
			continue
		}
		has := v.State.Counters[AllowanceOf(customer, group)]
		if has+wanted[group] > *v.State.Definitions[line.SKU].LimitPerCustomer {
			return refuse(LimitReached, line.SKU)
		}
	}
	for _, line := range lines {
		if line.Taken.Stock && v.State.Stock[line.SKU].Available < line.Quantity {
			return refuse(SoldOut, line.SKU)
		}
	}
	return Verdict{}
}

func (v *View) canPay(customer string, payment Payment, total int64) bool {
	return payment != Points || v.State.Counters[BalanceOf(customer)] >= total
}
