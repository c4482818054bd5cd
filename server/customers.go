package server

import (
	"github.com/valyala/fasthttp"

	"till/shop"
)

func (c *call) customer() string { return c.opaque("customer", c.path("customer")) }

func (*Server) adjustPoints(c *call) error {
	var body struct {
		Amount *int64 `json:"amount"`
		Reason string `json:"reason"`
	}
	customer := c.customer()
	c.decode(&body)
	result, err := c.do(c.keyed(&shop.AdjustPoints{
		Customer: customer,
		Amount:   c.number("amount", body.Amount, -shop.MaxAmount, shop.MaxAmount),
		Reason:   c.reason(body.Reason),
	}))
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, result.Event.Balance)
}

func (*Server) getCustomer(c *call) error {
	customer := c.customer()
	if !c.ok() {
		return c.invalid
	}
	points, err := c.shop.Points(c.ctx, customer)
	if err != nil {
		return err
	}
	return c.replyRead(points.Stale, shop.Balance{Customer: customer, Points: points.Value})
}
