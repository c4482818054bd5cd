package plan

import (
	"cmp"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// A cart is an order that is about to take its goods, with the definitions of its lines.
type cart struct {
	*planner
	terms *PlaceOrder
	order shop.Order
	items []*shop.Definition
	// unplaced is the refusal of one that needs a location, and has none.
	unplaced *shop.Refusal
}

// eachChoice makes a plan with a choice for each that an order has. One whose lines are not for sale fails,
// and an unknown SKU or location in any refuses them all.
func (p *planner) eachChoice(terms *PlaceOrder, isForSale func(*shop.Definition) bool, choose func(*cart) *post.Choice) *plan {
	var unknown *shop.Refusal
	choices := make([]*post.Choice, 1+len(terms.Otherwise))
	for i := range choices {
		c, refusal := p.newCart(terms, i, isForSale)
		if refusal == nil {
			choices[i] = choose(c)
		} else if choices[i] = new(post.Choice).Refuse(*refusal); refusal.Code == shop.ItemNotFound || refusal.Code == shop.LocationNotFound {
			unknown = cmp.Or(unknown, refusal)
		}
	}
	if unknown != nil {
		return refuse(*unknown)
	}
	return oneOf(choices...)
}

// newCart prices one of an order's choices for Anyone, or refuses lines that are not for sale.
func (p *planner) newCart(terms *PlaceOrder, choice int, isForSale func(*shop.Definition) bool) (*cart, *shop.Refusal) {
	lines, location := terms.Lines, terms.Location
	if choice > 0 {
		lines, location = terms.Otherwise[choice-1].Lines, terms.Otherwise[choice-1].Location
	}
	c := &cart{planner: p, terms: terms, order: shop.Order{
		Private: shop.Private{Version: 1, Choice: int64(choice)}, Customer: post.Anyone, Payment: terms.Payment, Coupon: terms.Coupon,
		Lines: make([]shop.Line, len(lines)), Claims: storedClaims(terms.Claims), Location: location,
	}}
	for i, wanted := range lines {
		c.order.Lines[i] = shop.Line{SKU: wanted.SKU, Quantity: wanted.Quantity}
	}
	if refusal := c.findItems(func(*shop.Line, *shop.Definition) bool { return true }, isForSale); refusal != nil {
		return nil, refusal
	}
	for i, item := range c.items {
		c.order.Lines[i].UnitPrice = item.Price
	}
	if c.isInRange() {
		c.applyCoupon()
	}
	c.total()
	return c, nil
}

// findItems has each line take what its item takes now. It reads every item before it refuses any, so that
// one step brings all that this server lacks.
func (c *cart) findItems(isItsOwn func(*shop.Line, *shop.Definition) bool, isForSale func(*shop.Definition) bool) *shop.Refusal {
	lines, location := c.order.Lines, c.order.Location
	unknown := c.unknownLocation(location)
	c.items = make([]*shop.Definition, len(lines))
	for i := range lines {
		if c.items[i] = c.item(lines[i].SKU); c.items[i] != nil && location != "" {
			c.items[i] = source(c.definition).asSoldAt(lines[i].SKU, c.items[i], location)
		}
	}
	for i, item := range c.items {
		if item == nil || !isItsOwn(&lines[i], item) {
			return &shop.Refusal{Code: shop.ItemNotFound, SKU: lines[i].SKU}
		}
	}
	if refusal := cmp.Or(unknown, c.refuseUnless(isForSale)); refusal != nil {
		return refusal
	}
	for i := range lines {
		c.unplaced = cmp.Or(c.unplaced, c.take(&lines[i], c.items[i]))
	}
	return nil
}

func (c *cart) refuseUnless(isForSale func(*shop.Definition) bool) *shop.Refusal {
	for i, item := range c.items {
		if !isForSale(item) {
			return &shop.Refusal{Code: shop.NotOnSale, SKU: c.order.Lines[i].SKU}
		}
	}
	return nil
}

func (c *cart) isInRange() bool { return shop.TotalOf(c.order.Lines) <= shop.MaxAmount }

// total works out what follows from the lines and their discounts.
func (c *cart) total() {
	order := &c.order
	order.Total = shop.TotalOf(order.Lines) - shop.DiscountOf(order.Lines)
	if order.Points = order.Total; order.Payment == shop.External {
		order.Points = min(c.terms.Points, order.Total)
	}
	if order.EarnRate = 0; order.Due() > 0 {
		order.EarnRate = c.earnRate()
	}
}

// as returns a copy of the order with a status.
func (c *cart) as(status shop.Status) *shop.Order {
	order := c.order
	order.Status = status
	return &order
}

// bounded gives a choice that sells or holds the cart its bounds, in the order that their refusals rank.
func (c *cart) bounded(choice *post.Choice) *post.Choice {
	choice.Bounds = make([]post.Bound, 0, 3*len(c.items)+1)
	c.keepAllowances(choice)
	c.keepStock(choice)
	c.keepPayment(choice, false)
	return choice
}

// keepAllowances gives a choice its first bounds.
func (c *cart) keepAllowances(choice *post.Choice) {
	if c.unplaced != nil {
		choice.Refuse(*c.unplaced)
	}
	for i, line := range c.order.Lines {
		if limit := c.items[i].LimitPerOrder; limit != nil && line.Quantity > *limit {
			choice.Refuse(shop.Refusal{Code: shop.LimitReached, SKU: line.SKU, Cause: shop.AboveLimitPerOrder})
		}
		if limit := c.items[i].LimitPerCustomer; limit != nil {
			allowance := account.Allowance.For(c.order.Customer, line.Taken.Group)
			choice.Keep(-post.None, *limit, shop.Refusal{Code: shop.LimitReached, SKU: line.SKU}, allowance)
		}
	}
	c.keepClaims(choice)
}

// keepStock refuses lines whose units are not there, or are owed to those who wait.
func (c *cart) keepStock(choice *post.Choice) {
	demands := c.demands()
	for _, d := range demands {
		if !d.item.Unlimited {
			choice.Keep(0, post.None, d.refusal(shop.SoldOut), account.Available.Of(d.stock))
		}
	}
	for _, d := range demands {
		mustWait := d.refusal(shop.MustWait)
		owed := post.Bound{Test: post.NotOwed, Account: account.Available.Of(d.stock), Refusal: mustWait}
		if !d.item.Unlimited {
			owed.Least = d.units
		}
		if isScarce(d.item) {
			choice.Bounds = append(choice.Bounds, owed)
		}
		if c.terms.HoldSeconds > 0 {
			keepMaxHeld(choice, d.stock, d.item, mustWait)
		}
	}
}

// isScarce reports whether one order's taking from a stock can keep another from it.
func isScarce(item *shop.Definition) bool { return !item.Unlimited || item.MaxHeld != nil }

func keepMaxHeld(choice *post.Choice, stock string, item *shop.Definition, refusal shop.Refusal) {
	switch {
	case item.MaxHeld == nil:
	case item.Unlimited:
		choice.Keep(-post.None, *item.MaxHeld, refusal, account.Held.Of(stock), account.HeldUnlimited.Of(stock))
	default:
		choice.Keep(-post.None, *item.MaxHeld, refusal, account.Held.Of(stock))
	}
}

func (c *cart) keepPayment(choice *post.Choice, waits bool) {
	c.keepCoupon(choice, waits)
	if !c.isInRange() {
		choice.Refuse(shop.Refusal{Code: shop.OutOfRange})
	}
	if waits {
		c.refuseWhatCannotBeHeld(choice)
	}
	if expected := c.terms.ExpectedTotal; expected != nil && *expected != c.order.Total {
		choice.Refuse(shop.Refusal{Code: shop.PriceChanged})
	}
	c.keepPoints(choice)
}

func (c *cart) refuseWhatCannotBeHeld(choice *post.Choice) {
	for _, d := range c.demands() {
		if most := d.item.MaxHeld; most != nil && d.units > *most {
			refusal := d.refusal(shop.OutOfRange)
			refusal.Cause = shop.AboveMaxHeld
			choice.Refuse(refusal)
		}
	}
}

func (c *cart) keepPoints(choice *post.Choice) {
	if c.order.Points > 0 {
		choice.Keep(0, post.None, shop.Refusal{Code: shop.InsufficientPoints}, account.BalanceOf(c.order.Customer))
	}
}
