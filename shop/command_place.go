package shop

import "github.com/google/uuid"

// PlaceOrder buys a cart, or holds it if HoldSeconds is set. Its lines have distinct SKUs. With
// WaitSeconds it has a hold and one line, and joins that item's line if it cannot be held now.
type PlaceOrder struct {
	Buyer `msgpack:"-"`
	// Chance goes with WaitSeconds. It is stored nowhere.
	Chance Chance `msgpack:"-"`

	// The rest are the order's terms, which a crowd shares.
	Lines         []Quantity `msgpack:"lines"`
	Payment       Payment    `msgpack:"payment"`
	HoldSeconds   int64      `msgpack:"hold_seconds,omitempty"`
	ExpectedTotal *int64     `msgpack:"expected_total,omitempty"`
	WaitSeconds   int64      `msgpack:"wait_seconds,omitempty"`
	Coupon        string     `msgpack:"coupon,omitempty"`
	Points        int64      `msgpack:"points,omitempty"` // The most that an external order takes.
}

// A Buyer is what sets one order apart from the next. It is stored beside the command.
type Buyer struct {
	ID               uuid.UUID `msgpack:"id"` // The order's.
	Customer         string    `msgpack:"customer"`
	Reference        string    `msgpack:"reference,omitempty"`
	PaymentReference string    `msgpack:"payment_reference,omitempty"`
}

// Describe is part of Command.
func (c *PlaceOrder) Describe() Description {
	const joining = 8 // In a long line, each insert misses the cache at every level.
	weight := len(c.Lines)
	if c.WaitSeconds > 0 {
		weight = joining
	}
	return Description{Name: "place", Weight: weight, Writes: true}
}

func (c *PlaceOrder) values(v values) values { return c.valuesFor(v, &c.Buyer) }

func (c *PlaceOrder) valuesFor(v values, buyer *Buyer) values {
	return v.text("place").text(buyer.Customer).lines(c.Lines).text(string(c.Payment)).
		number(c.HoldSeconds).optional(c.ExpectedTotal).text(buyer.Reference).
		namedNumber("wait", c.WaitSeconds).namedText("coupon", c.Coupon).namedNumber("points", c.Points).
		namedText("payment_reference", buyer.PaymentReference)
}

// AppendTerms appends bytes that are the same for two orders if, and only if, their terms are.
func (c *PlaceOrder) AppendTerms(b []byte) []byte { return c.valuesFor(b, &Buyer{}) }

// Spot returns the spot that the order would have in its line.
func (c *PlaceOrder) Spot() Spot { return SpotOf(c.Lines[0].SKU, c.Customer) }

func (c *PlaceOrder) need(n *Needs) {
	n.counter(BalanceOf(c.Customer))
	n.use(c.Customer, c.Coupon)
	for _, line := range c.Lines {
		n.purchase(c.Customer, line.SKU)
	}
	if c.WaitSeconds > 0 {
		n.spot(c.Spot())
	}
}

func (c *PlaceOrder) judge(v *View) Verdict { return c.judgeWhile(v, (*Definition).onSale) }

// judgeWhile decides the order, given what it means for an item to be on sale.
func (c *PlaceOrder) judgeWhile(v *View, onSale func(*Definition, Instant) bool) Verdict {
	lines := make([]Line, len(c.Lines))
	for i, wanted := range c.Lines {
		definition, found := v.State.Definitions[wanted.SKU]
		if !found {
			return refuse(ItemNotFound, wanted.SKU)
		}
		lines[i] = Line{SKU: wanted.SKU, Quantity: wanted.Quantity, UnitPrice: definition.Price, Taken: definition.takes()}
	}
	early := false
	for _, line := range lines {
		definition := v.State.Definitions[line.SKU]
		early = c.WaitSeconds > 0 && definition.takesEarlyJoiners(v.now())
		if !early && !onSale(&definition, v.now()) {
			return refuse(NotOnSale, line.SKU)
		}
	}
	if verdict := v.checkAllowance(c.Customer, lines); verdict.Refusal != nil {
		return verdict
	}

	shortage := v.checkStock(lines, c.HoldSeconds > 0)
	waits := early || shortage.Refusal != nil
	switch {
	case waits && c.WaitSeconds == 0:
		return shortage
	case waits && v.State.Waits[c.Spot()] != nil:
		return Verdict{Refusal: &Refusal{Code: LimitReached, SKU: lines[0].SKU, Cause: AlreadyWaiting}}
	}
	if verdict := v.checkCoupon(c.Customer, c.Coupon, lines, waits); verdict.Refusal != nil {
		return verdict
	}
	verdict := c.judgePrice(v, lines)
	if waits && verdict.Refusal == nil {
		c.join(v, &verdict)
	}
	return verdict
}

// judgePrice decides an order whose goods and coupon are there.
func (c *PlaceOrder) judgePrice(v *View, lines []Line) Verdict {
	if TotalOf(lines) > MaxAmount {
		return refuse(OutOfRange, "")
	}
	if most := v.State.Definitions[lines[0].SKU].MaxHeld; c.WaitSeconds > 0 && most != nil && lines[0].Quantity > *most {
		return Verdict{Refusal: &Refusal{Code: OutOfRange, SKU: lines[0].SKU, Cause: AboveMaxHeld}}
	}
	if coupon, found := v.State.Coupons[c.Coupon]; found {
		coupon.discount(lines)
	}
	total := TotalOf(lines) - DiscountOf(lines)
	points := c.pointsOf(total)
	if c.ExpectedTotal != nil && *c.ExpectedTotal != total {
		return refuse(PriceChanged, "")
	}
	if !v.canPay(c.Customer, points) {
		return refuse(InsufficientPoints, "")
	}

	verdict := Verdict{Lines: lines}
	if points < total {
		verdict.EarnRate = v.earnRate
	}
	if c.HoldSeconds > 0 {
		verdict.Event, verdict.ExpiresAt = OrderHeld, v.now().plusSeconds(c.HoldSeconds)
	} else {
		verdict.Event, verdict.Earned = OrderConfirmed, v.earning(c.Customer, points, total-points, verdict.EarnRate)
	}
	return verdict
}

// join turns the verdict for a hold into one for a place in line.
func (c *PlaceOrder) join(v *View, verdict *Verdict) {
	item := v.State.Item(c.Lines[0].SKU)
	verdict.Event, verdict.ExpiresAt = OrderWaiting, v.now().plusSeconds(c.WaitSeconds)
	verdict.Lines[0].Taken.Stock = false
	verdict.Lot = lateLots + v.narrator.seq + 1
	if item.Definition.hasStarted(v.now()) {
		verdict.Place = item.Stock.Waiting.Orders() + 1
		return
	}
	verdict.Early, verdict.ExpiresAt = true, item.Definition.waitsFrom().plusSeconds(c.WaitSeconds)
	if !item.Definition.Drawn {
		verdict.Lot = c.Chance.LotIn(item.Definition.Draw)
	}
}

// pointsOf returns how much of a total the balance pays.
func (c *PlaceOrder) pointsOf(total int64) int64 {
	if c.Payment == Points {
		return total
	}
	return min(c.Points, total)
}

func (c *PlaceOrder) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: verdict.Event, Order: c.order(n, verdict), Place: verdict.Place})
}

func (c *PlaceOrder) order(n *narrator, verdict *Verdict) *Order {
	total := TotalOf(verdict.Lines) - DiscountOf(verdict.Lines)
	order := &Order{
		ID: c.ID, Version: 1, Customer: c.Customer, Reference: c.Reference, PaymentReference: c.PaymentReference,
		Lines: verdict.Lines, Coupon: c.Coupon, Total: total, Payment: c.Payment, Points: c.pointsOf(total),
		EarnRate: verdict.EarnRate, Earned: verdict.Earned, CreatedAt: n.at, ExpiresAt: verdict.ExpiresAt, BusinessDate: n.day,
	}
	switch {
	case verdict.Event == OrderConfirmed:
		order.Status, order.ConfirmedAt = Confirmed, n.at
	case verdict.Event == OrderWaiting:
		order.Status, order.Wait = Waiting, &Wait{HoldSeconds: c.HoldSeconds, Lot: verdict.Lot}
		if verdict.Early {
			order.Wait.Seconds = c.WaitSeconds
		}
	case c.WaitSeconds > 0:
		order.Status, order.Wait = Held, &Wait{HoldSeconds: c.HoldSeconds, TurnAt: n.at}
	default:
		order.Status = Held
	}
	return order
}
