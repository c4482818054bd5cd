package server

import (
	"fmt"
	"slices"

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
	Otherwise        []choiceBody    `json:"otherwise"`
	Claims           []claimBody     `json:"claims"`
	Location         *string         `json:"location"`
}

type choiceBody struct {
	Lines    []shop.Quantity `json:"lines"`
	Location *string         `json:"location"`
}

type claimBody struct {
	Key string `json:"key"`
	Max *int64 `json:"max"`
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
	if c.ok() {
		s.addSecrets(c, order)
	}
	if body.Replaces != nil {
		return s.doOrder(c, fasthttp.StatusCreated, c.keyed(body.Replaces.check(c, order)))
	}
	return s.doOrder(c, fasthttp.StatusCreated, c.keyed(order))
}

// addSecrets gives an order the keyed hashes that it needs: its chance in a draw of format 2, and those of its claims.
func (s *Server) addSecrets(c *call, order *plan.PlaceOrder) {
	if order.WaitSeconds > 0 {
		order.Chance = s.Tickets.Chance(c.shop.Row().Number, shop.WaiterOf(order.Lines[0].SKU, order.Customer))
	}
	for i := range order.Claims {
		order.Claims[i].Hash = s.Tickets.Claim(c.shop.Row().Number, order.Claims[i].Key)
	}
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
	order.Location = c.location("location", body.Location)
	order.Otherwise, order.Claims = body.checkChoices(c, order), body.checkClaims(c)
	order.Reference = c.optionalOpaque("reference", body.Reference)
	order.PaymentReference = c.optionalOpaque("payment_reference", body.PaymentReference)
	if body.Coupon != nil {
		order.Coupon = c.couponCode("coupon", *body.Coupon)
	}
	c.require(body.Points == nil || order.Payment == shop.External, "points", "goes only with an external payment")
	c.require(body.PaymentReference == nil || body.HoldSeconds == nil, "payment_reference", "of a hold is given when it is confirmed")
	c.require(body.WaitSeconds == nil || body.HoldSeconds != nil, "hold_seconds", "is required with wait_seconds")
	return order
}

func (body *orderBody) checkChoices(c *call, own *plan.PlaceOrder) (choices []plan.Choice) {
	if body.Otherwise == nil {
		return nil
	}
	c.require(len(body.Otherwise) >= 1 && len(body.Otherwise) <= shop.MaxOtherChoices, "otherwise", "must have 1 to 10 choices")
	lines := len(body.Lines)
	for i := 0; i < len(body.Otherwise) && c.ok(); i++ {
		sent, field, choice := body.Otherwise[i], fmt.Sprintf("otherwise[%d].", i), plan.Choice{Lines: own.Lines, Location: own.Location}
		if sent.Location != nil {
			choice.Location = c.location(field+"location", sent.Location)
		}
		if sent.Lines != nil || sent.Location == nil {
			choice.Lines = c.lines(field+"lines", sent.Lines)
		}
		lines, choices = lines+max(len(sent.Lines), len(choice.Lines)), append(choices, choice)
	}
	c.require(lines <= shop.MaxLines, "otherwise", "and lines must have at most 100 lines together")
	return choices
}

func (body *orderBody) checkClaims(c *call) (claims []plan.Claim) {
	if body.Claims == nil {
		return nil
	}
	c.require(len(body.Claims) >= 1 && len(body.Claims) <= shop.MaxClaims, "claims", "must have 1 to 5 claims")
	for i := 0; i < len(body.Claims) && c.ok(); i++ {
		sent, field := body.Claims[i], fmt.Sprintf("claims[%d].", i)
		c.require(!slices.ContainsFunc(claims, func(earlier plan.Claim) bool { return earlier.Key == sent.Key }), field+"key", "is given twice")
		claims = append(claims, plan.Claim{Key: c.opaque(field+"key", sent.Key), Claim: shop.Claim{Max: c.numberOr(1, field+"max", sent.Max, 1, shop.MaxStock)}})
	}
	return claims
}

func (body *replacesBody) check(c *call, order *plan.PlaceOrder) *plan.ExchangeOrder {
	c.require(order.HoldSeconds == 0, "replaces", "cannot be combined with hold_seconds or wait_seconds")
	c.require(body.OrderID != nil, "replaces.order_id", "is required")
	exchange := &plan.ExchangeOrder{New: *order, RefundOrder: plan.RefundOrder{
		Lines: c.lines("replaces.lines", body.Lines), Restock: body.Restock == nil || *body.Restock, Reason: c.reasonIn("replaces.reason", body.Reason),
		ExpectedTotal: c.optionalNumber("replaces.expected_total", body.ExpectedTotal, 0, shop.MaxAmount),
	}}
	if body.OrderID != nil {
		exchange.OrderTarget = c.orderNamed(*body.OrderID)
	}
	return exchange
}
