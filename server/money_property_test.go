package server_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// moneyMix sends a seeded mix of everything that moves money or points.
type moneyMix struct {
	*store
	*rand.Rand
	orders   []mixedOrder
	adjusted map[string]int64
	done     map[string]int // Successes, by kind.
}

type mixedOrder struct{ path, customer, sku string }

var (
	mixedCustomers = []string{"ana", "ben", "cy"}
	mixedSKUs      = []string{"tea", "bun", "jam"}
)

func TestAnyMixOfMoneyAddsUp(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		seed := uint64(len(s.decider.name)) // Each decider gets another mix.
		m := &moneyMix{store: s, Rand: rand.New(rand.NewPCG(seed, 1)), adjusted: map[string]int64{}, done: map[string]int{}}
		for i, sku := range mixedSKUs {
			s.item(sku, fmt.Sprintf(`{"price": %d, "initial_stock": 500}`, 37+i*61))
		}
		s.putCoupon("PART", `{"percent_off": 33, "skus": ["tea", "jam"], "max_uses": 6}`)
		s.putCoupon("FLAT", `{"amount_off": 101, "max_uses_per_customer": 3}`)
		s.earnAt(3333)
		for range 140 {
			m.step()
		}
		for _, kind := range []string{"order", "exchange", "confirm", "cancel", "lines", "total", "adjust"} {
			if m.done[kind] == 0 {
				t.Errorf("no %s succeeded: %v", kind, m.done)
			}
		}
		m.wantSums()

		for _, order := range m.orders {
			s.post(order.path+"/cancel", `{"if_status": "`+s.get(order.path).Text("status")+`"}`).Want(200)
		}
		m.wantSums()
		for _, customer := range mixedCustomers {
			left := m.adjusted[customer]
			s.get("/customers/"+customer).Want(200, asJSON(cartPart{"points": max(left, 0), "points_owed": max(-left, 0)}))
		}
		for _, code := range []string{"PART", "FLAT"} {
			s.wantCouponUses(code, m.usesPassedOn(code))
		}
	})
}

// usesPassedOn counts the orders with a coupon that have given an exchange some of their discount.
func (m *moneyMix) usesPassedOn(code string) int {
	var orders struct {
		Data []struct {
			ID       string `json:"id"`
			Coupon   string `json:"coupon"`
			Replaces string `json:"replaces"`
			Discount int64  `json:"discount"`
		} `json:"data"`
	}
	m.get("/orders?limit=1000").Want(200).Decode(&orders)
	passedOn, uses := map[string]bool{}, 0
	for _, order := range orders.Data { // The newest come first.
		if order.Coupon == "" && order.Discount > 0 {
			passedOn[order.Replaces] = true
		} else if order.Coupon == code && passedOn[order.ID] {
			uses++
		}
	}
	return uses
}

func (m *moneyMix) step() {
	customer, roll := mixedCustomers[m.IntN(3)], m.IntN(20)
	if len(m.orders) == 0 || roll < 6 {
		m.place("order", customer, []cartPart{{}, heldFor(60)}[m.IntN(2)])
		return
	}
	order := m.orders[len(m.orders)-1-m.IntN(min(len(m.orders), 6))]
	switch roll {
	case 6, 7:
		m.place("exchange", order.customer, replacing(order.path, line(order.sku, 1)))
	case 8, 9:
		m.count("confirm", m.post(order.path+"/confirm", `{"late": true}`))
	case 10:
		m.count("cancel", m.post(order.path+"/cancel", asJSON(cartPart{"final": m.IntN(2) == 0})))
	case 11, 12:
		m.count("lines", m.refund(order.path, line(order.sku, 1+m.IntN(2))))
	case 13, 14:
		m.count("total", m.post(order.path+"/refunds", asJSON(cartPart{"total": 1 + m.IntN(200)})))
	case 15:
		m.earnAt(m.IntN(10_001))
	case 16:
		m.clock.Advance([]time.Duration{time.Minute, 13 * time.Hour}[m.IntN(2)])
	default:
		amount := m.Int64N(700) - 300
		if m.count("adjust", m.post("/customers/"+customer+"/points", asJSON(cartPart{"amount": amount}))) {
			m.adjusted[customer] += amount
		}
	}
}

func (m *moneyMix) place(kind, customer string, how cartPart) {
	first := m.IntN(3)
	answer := m.order(customer, how, line(mixedSKUs[first], 1+m.IntN(3)), line(mixedSKUs[m.IntN(3)], 1),
		[]cartPart{{}, usingCoupon("PART"), usingCoupon("FLAT")}[m.IntN(3)],
		[]cartPart{{}, inPoints, spending(1 + m.Int64N(150))}[m.IntN(3)])
	if m.count(kind, answer) {
		m.orders = append(m.orders, mixedOrder{"/orders/" + answer.Text("id"), customer, mixedSKUs[first]})
	}
}

func (m *moneyMix) count(kind string, answer *tilltest.Response) (succeeded bool) {
	if answer.Status/100 != 2 {
		answer.Want(409)
		return false
	}
	m.done[kind]++
	return true
}

// moneySums are the columns of /sales.
type moneySums struct {
	Total          int64 `json:"total"`
	Points         int64 `json:"points"`
	Refunded       int64 `json:"refunded"`
	PointsRefunded int64 `json:"points_refunded"`
}

func (a moneySums) plus(b moneySums) moneySums {
	return moneySums{a.Total + b.Total, a.Points + b.Points, a.Refunded + b.Refunded, a.PointsRefunded + b.PointsRefunded}
}

type paidOrder struct {
	Customer    string `json:"customer"`
	Status      string `json:"status"`
	Subtotal    int64  `json:"subtotal"`
	Discount    int64  `json:"discount"`
	Total       int64  `json:"total"`
	Points      int64  `json:"points"`
	Due         int64  `json:"due"`
	Earned      int64  `json:"earned"`
	ConfirmedAt string `json:"confirmed_at"`
	Refunds     []struct {
		Total    int64 `json:"total"`
		Points   int64 `json:"points"`
		Unearned int64 `json:"unearned"`
	} `json:"refunds"`
}

// check returns what the order adds to the sales, and to its customer's points.
func (o paidOrder) check(t testing.TB) (sums moneySums, points int64) {
	sums, kept := moneySums{Total: o.Total, Points: o.Points}, o.Earned
	for _, refund := range o.Refunds {
		sums, kept = sums.plus(moneySums{Refunded: refund.Total, PointsRefunded: refund.Points}), kept-refund.Unearned
	}
	left := [3]int64{o.Points - sums.PointsRefunded, o.Due - (sums.Refunded - sums.PointsRefunded), kept}
	if min(left[0], left[1], left[2]) < 0 || o.Status == "refunded" && left != [3]int64{} {
		t.Errorf("the points, money and earnings left are %v, of %+v", left, o)
	}
	if o.Subtotal-o.Discount != o.Total || o.Points+o.Due != o.Total {
		t.Errorf("the parts are not the total: %+v", o)
	}
	switch {
	case o.Status == "held":
		return moneySums{}, -o.Points
	case o.ConfirmedAt == "":
		return moneySums{}, 0
	default:
		return sums, kept - left[0]
	}
}

func (m *moneyMix) wantSums() {
	var orders struct {
		Data []paidOrder `json:"data"`
	}
	m.get("/orders?limit=1000").Want(200).Decode(&orders)
	wantSame(m.t, "orders", len(orders.Data), len(m.orders))
	var ofOrders, ofSales moneySums
	moved := map[string]int64{}
	for _, order := range orders.Data {
		sums, points := order.check(m.t)
		ofOrders = ofOrders.plus(sums)
		moved[order.Customer] += points
	}

	var sales struct {
		Data []moneySums `json:"data"`
	}
	m.get("/sales").Want(200).Decode(&sales)
	for _, row := range sales.Data {
		ofSales = ofSales.plus(row)
	}
	wantSame(m.t, "sales", ofSales, ofOrders)
	var listed int64
	for _, total := range column[int64](m.get("/refunds?limit=1000"), "total") {
		listed += total
	}
	wantSame(m.t, "refunds listed", listed, ofOrders.Refunded)

	for _, customer := range mixedCustomers {
		var balance int64
		for _, row := range m.statementOf(customer, "20") {
			balance += row.Amount
			wantSame(m.t, "points after a row", row.Points, balance)
		}
		net := m.adjusted[customer] + moved[customer]
		wantSame(m.t, "a statement's sum", balance, max(net, 0))
		m.get("/customers/"+customer).Want(200, asJSON(cartPart{"points": balance, "points_owed": balance - net}))
	}
}
