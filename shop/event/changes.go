package event

import (
	"till/shop"
	"till/shop/account"
)

// A Changer is told what an event adds to an account. It may be told of one account several times.
type Changer func(name account.Name, amount int64)

// Change says what the event does to the accounts. This is the one place that knows: plans, the
// ledger's projections, a rebuild and the audit all ask here.
func (e *Event) Change(add Changer) {
	if points := e.pointsMoved().net(); points != 0 {
		add(account.BalanceOf(e.Customer()), points)
	}
	for _, sku := range e.HadParts {
		add(account.Users.Of(sku), -1)
	}
	switch e.Type {
	case ItemSaved:
		for _, part := range e.Item.Definition.Parts() {
			add(account.Users.Of(part.SKU), 1)
		}
		if e.Created {
			add(account.Available.Of(e.Item.SKU), e.Item.Definition.InitialStock)
		}
	case ItemDeleted:
		add(account.Deletions.Of(e.Item.SKU), 1)
	case StockAdjusted:
		add(account.Available.Of(e.Item.SKU), e.Delta)
	case OrderWaiting, OrderLeft, OrderHeld, OrderConfirmed, OrderCancelled, OrderExpired:
		add.move(e.Order, e.Was)
	case OrderRefunded:
		add.refund(e.Order, e.Day)
	case OrderExtended, OrderReferenced, OrderClosed, PointsAdjusted, CouponSaved, CustomerErased, DayClosed:
	}
}

// move is an order's change of status, for any but a refund.
func (add Changer) move(order *shop.Order, was shop.Status) {
	// An order has its allowance, its coupon and its claims for as long as it is open or sold.
	has := oneIf(order.Status.IsOpen() || order.Status == shop.Confirmed) - oneIf(was.IsOpen())
	for i := range order.Lines {
		line := &order.Lines[i]
		add.moveStock(line, was, order.Status)
		add.allow(order, line, has*line.Quantity)
		if order.Status == shop.Confirmed {
			add(account.Units.On(order.BusinessDate, line.SKU), line.Quantity)
		}
	}
	if waits := oneIf(order.Status == shop.Waiting) - oneIf(was == shop.Waiting); waits != 0 {
		add.wait(order, waits)
	}
	add.use(order, has)
	add.claim(order, has)
	if order.Status == shop.Confirmed {
		add(account.SalesOrders.On(order.BusinessDate, string(order.Payment)), 1)
		add.book(order, order.BusinessDate, account.SalesTotal, order.Total, account.SalesPoints, order.Points)
	}
}

func (add Changer) moveStock(line *shop.Line, was, is shop.Status) {
	change := func(status shop.Status) int64 { return oneIf(is == status) - oneIf(was == status) }
	held, sold := change(shop.Held)*line.Quantity, change(shop.Confirmed)*line.Quantity
	for taken := range line.Stocks() {
		held, sold := held*taken.Quantity, sold*taken.Quantity
		if taken.Stock {
			add.some(account.Available.Of(taken.SKU), -held-sold)
			add.some(account.Held.Of(taken.SKU), held)
		} else {
			add.some(account.HeldUnlimited.Of(taken.SKU), held)
		}
		add.some(account.Sold.Of(taken.SKU), sold)
	}
}

// wait is an order that joins its waitlist, or leaves it.
func (add Changer) wait(order *shop.Order, orders int64) {
	waitlist, turns := order.Waitlist(), oneIf(order.Status == shop.Held)
	for _, line := range order.Choices()[0].Lines {
		add(account.Waiting.Of(line.SKU), orders)
		add.some(account.Turns.Of(line.SKU), turns)
	}
	for _, sku := range order.Awaits() {
		add(account.Awaited.Of(sku), orders)
		add(account.AwaitedIn.OfBoth(sku, waitlist), orders)
	}
	add(account.Length.Of(waitlist), orders)
	add(account.Wanting.OfBoth(waitlist, order.Want().ID()), orders)
	add.some(account.ListTurns.Of(waitlist), turns)
	if order.Wait.Commitment != "" && (orders > 0 || order.Wait.Withdrew) {
		add(account.Entries.Of(order.Wait.Commitment.String()), orders)
	}
}

// refund is the order's newest refund.
func (add Changer) refund(order *shop.Order, today shop.Day) {
	refund := order.LastRefund()
	for _, returned := range refund.Lines {
		line := order.Line(returned.SKU)
		add.allow(order, line, -returned.Quantity)
		for taken := range line.Stocks() {
			if taken.Stock && refund.Restock {
				add(account.Available.Of(taken.SKU), returned.Quantity*taken.Quantity)
			}
			if !taken.Gone {
				add(account.Sold.Of(taken.SKU), -returned.Quantity*taken.Quantity)
			}
		}
		if !line.Gone {
			add(account.Units.On(order.BusinessDate, line.SKU), -returned.Quantity)
		}
	}
	if order.Status == shop.Refunded && !order.PassedOn {
		add.use(order, -1)
	}
	if order.Status == shop.Refunded && !order.KeepsClaims {
		add.claim(order, -1)
	}
	add.book(order, today, account.SalesRefunded, refund.Total, account.SalesPointsRefunded, refund.Points)
}

func (add Changer) allow(order *shop.Order, line *shop.Line, units int64) {
	if line.Taken.Group != "" && !order.Erased {
		add.some(account.Allowance.For(order.Customer, line.Taken.Group), units)
	}
}

func (add Changer) use(order *shop.Order, uses int64) {
	if order.Coupon == "" {
		return
	}
	add.some(account.Uses.Of(order.Coupon), uses)
	if !order.Erased {
		add.some(account.OwnUses.For(order.Customer, order.Coupon), uses)
	}
}

// claim counts an erased order too, since a claim is no customer's.
func (add Changer) claim(order *shop.Order, orders int64) {
	for _, claim := range order.Claims {
		add.some(account.Claims.Of(claim.Hash), orders)
	}
}

// book enters a sum in a day's sales, even a zero, with the part of it that was points.
func (add Changer) book(order *shop.Order, day shop.Day, whole account.Kind, total int64, part account.Kind, points int64) {
	add(whole.On(day, string(order.Payment)), total)
	if order.Payment == shop.External {
		add.some(part.On(day, string(order.Payment)), points)
	}
}

func (add Changer) some(name account.Name, amount int64) {
	if amount != 0 {
		add(name, amount)
	}
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// Defines yields the topics that the event gives a definition, which is nil if it takes one away.
func (e *Event) Defines(yield func(shop.Topic, any) bool) {
	for _, draw := range e.Draws {
		if !yield(draw.Topic(), draw) {
			return
		}
	}
	switch e.Type {
	case ItemSaved:
		yield(shop.ItemTopic.Of(e.Item.SKU), &e.Item.Definition)
	case ItemDeleted:
		yield(shop.ItemTopic.Of(e.Item.SKU), nil)
	case CouponSaved:
		yield(shop.CouponTopic.Of(e.Coupon.Code), &e.Coupon.Coupon)
	default:
	}
}
