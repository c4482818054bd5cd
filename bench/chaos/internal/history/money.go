package history

import (
	"maps"
	"slices"
)

// A run's amounts are small, so no product here can overflow.
func earnedOn(money int64) int64 { return money * EarnBasisPoints / 10_000 }

// checkPrice judges the sums of a new order.
func (r *replay) checkPrice(event *Event) {
	order := &event.Data
	var subtotal int64
	for _, line := range order.Lines {
		subtotal += line.Quantity * line.UnitPrice
	}
	split := order.Points+order.Due == order.Total && min(order.Points, order.Due) >= 0 && (order.Payment == "external" || order.Due == 0)
	if order.Subtotal != subtotal || order.Total != subtotal-order.Discount || !split {
		r.problem("wrong sums: event %d has lines of %d, a subtotal of %d less %d, and a total of %d as %d points and %d due",
			event.Seq, subtotal, order.Subtotal, order.Discount, order.Total, order.Points, order.Due)
	}
	r.checkDiscount(event)
}

func (r *replay) moveMoney(before *Data, event *Event) {
	after := &event.Data
	if before.Status != "" && (after.Total != before.Total || after.Points != before.Points || after.Due != before.Due || after.Coupon != before.Coupon) {
		r.problem("wrong sums: event %d changes the price of an order", event.Seq)
	}
	if balance := r.points[after.Customer]; after.isLive() && !before.isLive() && after.Points > max(balance, 0) {
		r.problem("overdrawn: event %d takes %d points from %q, who has %d", event.Seq, after.Points, after.Customer, balance)
	}
	r.points[after.Customer] += after.pointsGained() - before.pointsGained()

	switch event.Type {
	case "order.confirmed":
		if want := earnedOn(after.Due); after.Earned != want {
			r.problem("wrong earning: event %d earns %d on %d, not %d", event.Seq, after.Earned, after.Due, want)
		}
		addSales(r.sales, Sales{Payment: after.Payment, Location: after.Location, Orders: 1, Total: after.Total, Points: after.Points})
	case "order.refunded":
		r.checkRefund(before, event)
		addSales(r.sales, Sales{Payment: after.Payment, Location: after.Location, Refunded: after.lastRefund().Total, PointsRefunded: after.lastRefund().Points})
	}
}

// pointsGained returns all that an order has done to its customer's balance.
func (d *Data) pointsGained() int64 {
	if !d.isLive() && d.Status != "refunded" {
		return 0
	}
	back := d.refunded()
	return d.Earned - back.Unearned - d.Points + back.Points
}

// refunded sums the order's refunds.
func (d *Data) refunded() (sum Returned) {
	for _, refund := range d.Refunds {
		sum.Total += refund.Total
		sum.Points += refund.Points
		sum.Unearned += refund.Unearned
	}
	return sum
}

func (r *replay) checkRefund(before *Data, event *Event) {
	order, refund, sum := &event.Data, event.Data.lastRefund(), event.Data.refunded()
	if len(order.Refunds) != len(before.Refunds)+1 || len(order.Lines) != len(before.Lines) {
		r.problem("wrong refund: event %d is not its order with one more", event.Seq)
		return
	}
	moneyKept := order.Due - (sum.Total - sum.Points)
	if sum.Points > order.Points || moneyKept < 0 {
		r.problem("over-refunded: by event %d, %d points and %d in money are back, of %d and %d paid",
			event.Seq, sum.Points, sum.Total-sum.Points, order.Points, order.Due)
	}

	var worth, unitsKept int64
	for i, line := range order.Lines {
		if line.Refunded > line.Quantity {
			r.problem("over-refunded: event %d refunds %d of %q, of %d bought", event.Seq, line.Refunded, line.SKU, line.Quantity)
		}
		paid := line.Quantity*line.UnitPrice - line.Discount
		worth += paid*line.Refunded/line.Quantity - paid*before.Lines[i].Refunded/line.Quantity
		unitsKept += line.Quantity - line.Refunded
	}
	owed := refund.Total
	if order.Payment == "external" {
		owed -= refund.Points
	}
	for _, rule := range []struct {
		kept bool
		flaw string
	}{
		{len(refund.Lines) == 0 || refund.Total == min(worth, order.Total-before.refunded().Total), "is not what its lines cost"},
		{sum.Points == min(sum.Total, order.Points), "does not return points first"},
		{refund.Amount == owed, "has the wrong amount"},
		{order.Earned-sum.Unearned == earnedOn(moneyKept), "does not leave what the money kept earns"},
		{(order.Status == "refunded") == (unitsKept == 0), "leaves the wrong status"},
		{unitsKept > 0 || sum.Total == order.Total, "is the last, and does not complete the total"},
	} {
		if !rule.kept {
			r.problem("wrong refund: that of event %d %s: %+v", event.Seq, rule.flaw, refund)
		}
	}
}

func (r *replay) adjustPoints(event *Event) {
	data := &event.Data
	if r.points[data.Customer] += data.Amount; !data.isBalance(r.points[data.Customer]) {
		r.problem("points not conserved: event %d leaves %q %d, owing %d; those before it give %d",
			event.Seq, data.Customer, data.Points, data.Owed, r.points[data.Customer])
	}
}

func (d *Data) isBalance(net int64) bool { return d.Points == max(net, 0) && d.Owed == max(-net, 0) }

func (r *replay) comparePoints(books *Books) {
	for _, customer := range slices.Sorted(maps.Keys(books.Balances)) {
		got := books.Balances[customer]
		if !got.isBalance(r.points[customer]) {
			r.problem("points not conserved: %q has %d, and owes %d; the events give %d", customer, got.Points, got.Owed, r.points[customer])
		}
	}
}

func (r *replay) compareStatements(books *Books) {
	for _, customer := range slices.Sorted(maps.Keys(books.Balances)) {
		got := books.Balances[customer]
		var sum int64
		for _, row := range slices.Backward(books.Statements[customer]) {
			if sum += row.Amount; row.Points != sum {
				r.problem("wrong statement: that of %q shows %d at event %d, where its rows sum to %d", customer, row.Points, row.Seq, sum)
			}
		}
		if sum != got.Points {
			r.problem("wrong statement: that of %q sums to %d, and the balance is %d", customer, sum, got.Points)
		}
	}
}

// addSales sums by payment and location, over all days.
func addSales(sums map[string]Sales, row Sales) {
	key := row.Payment + " " + row.Location
	sum := sums[key]
	sums[key] = Sales{
		row.Payment, sum.Orders + row.Orders, sum.Total + row.Total, sum.Refunded + row.Refunded,
		sum.Points + row.Points, sum.PointsRefunded + row.PointsRefunded, row.Location,
	}
}

func (r *replay) compareSales(books *Books) {
	whole := map[string]Sales{}
	for _, row := range r.sales {
		row.Location = ""
		addSales(whole, row)
	}
	r.compareReport(books.Sales, whole)
	if len(books.Branches) > 0 {
		r.compareReport(books.BranchSales, r.sales)
	}
}

func (r *replay) compareReport(rows []Sales, want map[string]Sales) {
	reported := map[string]Sales{}
	for _, row := range rows {
		addSales(reported, row)
	}
	if !maps.Equal(reported, want) {
		r.problem("wrong sales: the report has %+v; the orders give %+v", reported, want)
	}
}
