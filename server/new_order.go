package server

import (
	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/shop"
	"till/shop/plan"
)

// An orderBody is a new order, sent alone or in a batch.
type orderBody struct {
	Customer         string          `json:"customer"`
	Lines            []shop.Quantity `json:"lines"`
	Payment          shop.Payment    `json:"payment"`
	HoldSeconds      *int64          `json:"hold_seconds"`
	WaitSeconds      *int64          `json:"wait_seconds"`
	ExpectedTotal    *int64          `json:"expected_total"`
	Reference        *string         `json:"reference"`
	PaymentReference *string         `json:"payment_reference"`
	Coupon           *string         `json:"coupon"`
	Points           *int64          `json:"points"`
	Replaces         *replacesBody   `json:"replaces"`
}

type replacesBody struct {
	OrderID       *string         `json:"order_id"`
	Lines         []shop.Quantity `json:"lines"`
	Restock       *bool           `json:"restock"`
	Reason        string          `json:"reason"`
	ExpectedTotal *int64          `json:"expected_total"`
}

func (s *Server) placeOrder(c *call) error {
	if c.shop.Busy() { // Whatever an overloaded server spends on a 503 is lost to selling.
		return errBusy
	}
	var body orderBody
	c.decode(&body)
	order := body.check(c)
	if body.Replaces != nil {
		return s.doOrder(c, fasthttp.StatusCreated, c.keyed(body.Replaces.check(c, order)))
	}
	if c.ok() {
		s.giveChance(c, order)
	}
	return s.doOrder(c, fasthttp.StatusCreated, c.keyed(order))
}

func (body *orderBody) check(c *call) *plan.PlaceOrder {
	order := &plan.PlaceOrder{
		Buyer: plan.Buyer{
			ID:       uuid.Must(uuid.NewV7()), // It could fail only if crypto/rand did, which never does.
			Customer: c.opaque("customer", body.Customer),
		},
		Lines:         c.lines("lines", body.Lines),
		Payment:       oneOf(c, "payment", &body.Payment, payments...),
		HoldSeconds:   c.numberOr(0, "hold_seconds", body.HoldSeconds, 1, shop.MaxHoldSeconds),
		WaitSeconds:   c.numberOr(0, "wait_seconds", body.WaitSeconds, 1, shop.MaxWaitSeconds),
		ExpectedTotal: c.optionalNumber("expected_total", body.ExpectedTotal, 0, shop.MaxAmount),
		Points:        c.numberOr(0, "points", body.Points, 0, shop.MaxBalance),
	}
	order.Reference = c.optionalOpaque("reference", body.Reference)
	order.PaymentReference = c.optionalOpaque("payment_reference", body.PaymentReference)
	if body.Coupon != nil {
		order.Coupon = c.couponCode("coupon", *body.Coupon)
	}
	c.require(body.Points == nil || order.Payment == shop.External, "points", "goes only with an external payment")
	c.require(body.PaymentReference == nil || body.HoldSeconds == nil, "payment_reference", "of a hold is given when it is confirmed")
	if body.WaitSeconds != nil && c.ok() {
		c.require(body.HoldSeconds != nil, "hold_seconds", "is required with wait_seconds")
		c.require(len(order.Lines) == 1, "lines", "must have one SKU to go with wait_seconds")
		c.require(order.Lines[0].Quantity <= shop.MaxWaitQuantity, "lines[0].quantity", "must be at most 10 to go with wait_seconds")
	}
	return order
}

func (body *replacesBody) check(c *call, order *plan.PlaceOrder) *plan.ExchangeOrder {
	c.require(order.HoldSeconds == 0, "replaces", "cannot be combined with hold_seconds or wait_seconds")
	c.require(body.OrderID != nil, "replaces.order_id", "is required")
	exchange := &plan.ExchangeOrder{New: *order, RefundOrder: plan.RefundOrder{
		Lines: c.lines("replaces.lines", body.Lines), Restock: body.Restock == nil || *body.Restock, Reason: c.reasonIn("replaces.reason", body.Reason),
		ExpectedTotal: c.optionalNumber("replaces.expected_total", body.ExpectedTotal, 0, shop.MaxAmount),
	}}
	if body.OrderID != nil {
		exchange.OrderTarget = orderNamed(*body.OrderID)
	}
	return exchange
}
