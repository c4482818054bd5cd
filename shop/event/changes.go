package event

import (
	"strconv"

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
		if add.stock(account.Available, e.Item.StockName(), e.Delta); e.Stocks {
			add(account.Stocked.Of(e.Item.StockName()), 1)
		}
	case OrderWaiting, OrderLeft, OrderHeld, OrderConfirmed, OrderCancelled, OrderExpired:
		add.move(e.Order, e.Was)
	case OrderRefunded:
		add.refund(e.Order, e.Day)
	case OrderExtended, OrderReferenced, OrderClosed, PointsAdjusted, CouponSaved, CustomerErased, DayClosed, DayRefilled, LocationSaved, ItemOverridden:
	}
}

// move is an order's change of status, for any but a refund.
func (add Changer) move(order *shop.Order, was shop.Status) {
	// An order has its allowance, its coupon and its claims for as long as it is open or sold.
	has := oneIf(order.Status.IsOpen() || order.Status == shop.Confirmed) - oneIf(was.IsOpen())
	for i := range order.Lines {
		line := &order.Lines[i]
		add.moveStock(order, line, was)
		add.allow(order, line, has*line.Quantity)
		if order.Status == shop.Confirmed {
			add.item(order, line, account.Units, order.BusinessDate, line.Quantity)
			add.item(order, line, account.ItemUnits, order.BusinessDate, line.Quantity)
			add.item(order, line, account.ItemTotal, order.BusinessDate, line.Quantity*line.UnitPrice-line.Discount)
		}
	}
	if waits := oneIf(order.Status == shop.Waiting) - oneIf(was == shop.Waiting); waits != 0 {
		add.wait(order, waits)
	}
	add.use(order, has)
	add.claim(order, has)
	if order.Status == shop.Confirmed {
		add.report(order, account.SalesOrders.On(order.BusinessDate, string(order.Payment)), 1)
		add.book(order, order.BusinessDate, account.SalesTotal, order.Total, account.SalesPoints, order.Points)
	}
}

func (add Changer) moveStock(order *shop.Order, line *shop.Line, was shop.Status) {
	change := func(status shop.Status) int64 { return oneIf(order.Status == status) - oneIf(was == status) }
	held, sold := change(shop.Held)*line.Quantity, change(shop.Confirmed)*line.Quantity
	for taken := range line.Stocks() {
		stock, held, sold := taken.From(order.Location), held*taken.Quantity, sold*taken.Quantity
		if taken.Stock {
			add.stock(account.Available, stock, -held-sold)
			add.stock(account.Held, stock, held)
		} else {
			add.stock(account.HeldUnlimited, stock, held)
		}
		add.stock(account.Sold, stock, sold)
	}
}

// stock adds to an account of a stock and, if that is a location's, to its item's sum.
func (add Changer) stock(kind account.Kind, stock string, units int64) {
	if units == 0 {
		return
	}
	add(kind.Of(stock), units)
	if sku, location := shop.Unpair(stock); location != "" {
		add(kind.Of(sku), units)
	}
}

// report adds to a sum of the shop's, and to that of the order's location.
func (add Changer) report(order *shop.Order, name account.Name, amount int64) {
	if add(name, amount); order.Location != "" {
		add(name.At(order.Location), amount)
	}
}

// item is report, for a line. A location's sums name the item's life too, so that a deletion need not find them.
func (add Changer) item(order *shop.Order, line *shop.Line, kind account.Kind, day shop.Day, amount int64) {
	name := kind.On(day, line.SKU)
	if add(name, amount); order.Location == "" {
		return
	} else if line.Life > 0 {
		name.Subject = shop.Pair(line.SKU, strconv.FormatInt(line.Life, 10))
	}
	add(name.At(order.Location), amount)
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
	for returned, share := range order.Shares {
		line := order.Line(returned.SKU)
		add.allow(order, line, -returned.Quantity)
		for taken := range line.Stocks() {
			units, shelf := returned.Quantity*taken.Quantity, taken.Into(refund.Location)
			if taken.Stock && refund.Restock {
				add.stock(account.Available, shelf, units)
				add.some(account.Stocked.Of(shelf), oneIf(shelf != taken.SKU))
			}
			if !taken.Gone {
				add.stock(account.Sold, taken.From(order.Location), -units)
			}
		}
		if !line.Gone {
			add.item(order, line, account.Units, order.BusinessDate, -returned.Quantity)
		}
		add.item(order, line, account.ItemUnitsRefunded, today, returned.Quantity)
		add.item(order, line, account.ItemRefunded, today, share)
	}
	if len(refund.Lines) == 0 {
		add.report(order, account.ItemRefunded.On(today, ""), refund.Total)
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
	add.report(order, whole.On(day, string(order.Payment)), total)
	if order.Payment == shop.External && points != 0 {
		add.report(order, part.On(day, string(order.Payment)), points)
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
	if e.Refill != nil && !yield(shop.LastRefill, e.Refill) {
		return
	}
	switch e.Type {
	case ItemSaved:
		yield(shop.ItemTopic.Of(e.Item.SKU), &e.Item.Definition)
	case ItemOverridden:
		if yield(shop.OverrideTopic.Of(shop.Pair(e.Item.SKU, e.Item.Location)), e.Item.Override) && e.Created {
			yield(shop.ItemTopic.Of(e.Item.SKU), &e.Item.Definition)
		}
	case ItemDeleted:
		more := yield(shop.ItemTopic.Of(e.Item.SKU), nil)
		for i := 0; more && i < len(e.Locations); i++ {
			more = yield(shop.OverrideTopic.Of(shop.Pair(e.Item.SKU, e.Locations[i])), nil)
		}
	case CouponSaved:
		yield(shop.CouponTopic.Of(e.Coupon.Code), &e.Coupon.Coupon)
	case LocationSaved:
		if yield(shop.LocationTopic.Of(e.Location.ID), e.Location) && e.Created {
			yield(shop.Roster, &e.Locations)
		}
	default:
	}
}

// Emptied lists the accounts that an item.deleted brings to zero, besides its Units. The first is what is
// available of the item, and then of it at each of the event's Locations.
func (e *Event) Emptied() []account.Name {
	sku := e.Item.SKU
	names := []account.Name{account.Available.Of(sku)}
	for _, kind := range []account.Kind{account.Available, account.Held, account.HeldUnlimited, account.Sold, account.Stocked} {
		for _, location := range e.Locations {
			names = append(names, kind.OfBoth(sku, location))
		}
	}
	return append(names, account.Held.Of(sku), account.HeldUnlimited.Of(sku), account.Sold.Of(sku),
		account.Waiting.Of(sku), account.Turns.Of(sku), account.Awaited.Of(sku))
}
