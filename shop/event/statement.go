package event

import (
	"github.com/google/uuid"

	"till/shop"
)

// A Movement is one row of a customer's statement.
type Movement struct {
	Seq     int64        `json:"seq"`
	At      shop.Instant `json:"at"`
	Kind    string       `json:"kind"`
	Amount  int64        `json:"amount"`
	Points  int64        `json:"points"` // After it.
	OrderID *uuid.UUID   `json:"order_id"`
	Reason  *string      `json:"reason"`
}

// pointsMoved is what an event does to its customer's balance, in the order that it happens.
type pointsMoved struct{ adjusted, spent, released, refunded, earned, unearned int64 }

func (m pointsMoved) net() int64 {
	return m.adjusted - m.spent + m.released + m.refunded + m.earned - m.unearned
}

func (e *Event) pointsMoved() (m pointsMoved) {
	if e.isErased() {
		return m
	}
	switch e.Type {
	case PointsAdjusted:
		m.adjusted = e.Delta
	case OrderWaiting, OrderHeld, OrderConfirmed:
		if m.earned = e.Order.Earned; !e.Was.IsOpen() {
			m.spent = e.Order.Points
		}
	case OrderLeft, OrderCancelled, OrderExpired:
		m.released = e.Order.Points
	case OrderRefunded:
		m.refunded, m.unearned = e.Order.LastRefund().Points, e.Order.LastRefund().Unearned
	default:
	}
	return m
}

// Movements returns an event's rows of a statement, oldest first, given the value of the balance's
// account after it. It also returns the value before.
//
// Points that are owed show as taken when the balance can cover them, so the rows sum to the balance.
func (e *Event) Movements(after int64) (rows []Movement, before int64) {
	moved := e.pointsMoved()
	before = after - moved.net()
	row := Movement{Seq: e.Seq, At: e.At, Points: max(before, 0), Reason: orNull(e.Reason)}
	if e.Order != nil {
		row.OrderID = &e.Order.ID
	}
	if e.Type == OrderRefunded {
		row.Reason = orNull(e.Order.LastRefund().Reason)
	}
	add := func(kind string, amount int64) {
		if amount != 0 {
			row.Kind, row.Amount, row.Points = kind, amount, row.Points+amount
			rows = append(rows, row)
		}
	}
	add("adjusted", moved.adjusted)
	add("spent", -moved.spent)
	add("released", moved.released)
	add("refunded", moved.refunded)
	add("earned", moved.earned)
	if moved.unearned == 0 { // It settles a debt of some earlier refund's.
		row.OrderID, row.Reason = nil, nil
	}
	add("unearned", max(after, 0)-row.Points)
	return rows, before
}
