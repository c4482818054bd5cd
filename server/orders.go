package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/shop"
	"till/shop/plan"
)

const orderIDLength = 36

var (
	statuses = []shop.Status{shop.Waiting, shop.Held, shop.Confirmed, shop.Cancelled, shop.Expired, shop.Refunded}
	payments = []shop.Payment{shop.Points, shop.External}
)

// lines checks a cart, and merges the lines of each SKU into the first.
func (c *call) lines(field string, sent []shop.Quantity) []shop.Quantity {
	if c.require(len(sent) >= 1 && len(sent) <= shop.MaxLines, field, "must have 1 to 100 lines"); !c.ok() {
		return nil
	}
	merged := sent[:0]
	for i, line := range sent {
		if !isText(line.SKU, maxOpaque) {
			c.opaque(fmt.Sprintf("%s[%d].sku", field, i), line.SKU)
		}
		at := slices.IndexFunc(merged, func(earlier shop.Quantity) bool { return earlier.SKU == line.SKU })
		if at < 0 {
			at, merged = len(merged), append(merged, shop.Quantity{SKU: line.SKU})
		}
		if line.Quantity < 1 || line.Quantity > shop.MaxQuantity-merged[at].Quantity {
			c.require(false, fmt.Sprintf("%s[%d].quantity", field, i), "must be a whole number from 1 to 1000000, also summed over a SKU's lines")
		}
		merged[at].Quantity += line.Quantity
	}
	return merged
}

// order returns the order that the path names. Anything but an id names one that does not exist.
func (c *call) order() plan.OrderTarget { return c.orderNamed(c.path("id")) }

func (c *call) orderNamed(text string) plan.OrderTarget {
	id, err := uuid.Parse(text)
	if err != nil || len(text) != orderIDLength { // Parse takes an id between any two bytes, too.
		id = uuid.Nil
	}
	return plan.OrderTarget{ID: id, OnlyAt: c.branch()}
}

// doOrder has a request decided, and answers with the order.
func (s *Server) doOrder(c *call, status int, request plan.Request) error {
	result, err := c.do(request)
	switch {
	case err != nil:
		return err
	case result.Event == nil:
		return s.replyOrder(c, status, result.Order, 0)
	default:
		return s.replyOrder(c, status, result.Event.Order, result.Event.Place)
	}
}

func (s *Server) replyOrder(c *call, status int, order *shop.Order, place int64) error {
	c.http.SetStatusCode(status)
	c.http.SetContentType(contentTypeJSON)
	response := &c.http.Response
	response.SwapBody(s.appendOrder(c, response.SwapBody(nil)[:0], order, place)) // Into the buffer that fasthttp recycles.
	return nil
}

func (s *Server) confirmOrder(c *call) error {
	var body struct {
		PaymentReference *string `json:"payment_reference"`
		Late             bool    `json:"late"`
		Exclusive        *bool   `json:"exclusive"`
	}
	c.decode(&body)
	reference := c.optionalOpaque("payment_reference", body.PaymentReference)
	return s.doOrder(c, fasthttp.StatusOK, plan.Request{Command: &plan.ConfirmOrder{
		OrderTarget: c.order(), PaymentReference: reference, Mark: s.Tickets.Mark(reference),
		Late: body.Late, Exclusive: *cmp.Or(body.Exclusive, new(reference != "")),
	}})
}

func (s *Server) extendOrder(c *call) error {
	var body struct {
		HoldSeconds *int64 `json:"hold_seconds"`
	}
	c.decode(&body)
	return s.doOrder(c, fasthttp.StatusOK, plan.Request{Command: &plan.ExtendOrder{
		OrderTarget: c.order(), HoldSeconds: c.number("hold_seconds", body.HoldSeconds, 1, shop.MaxHoldSeconds),
	}})
}

func (s *Server) cancelOrder(c *call) error {
	var body struct {
		IfStatus *shop.Status `json:"if_status"`
		Final    bool         `json:"final"`
	}
	c.decode(&body)
	return s.doOrder(c, fasthttp.StatusOK, plan.Request{Command: &plan.CancelOrder{
		OrderTarget: c.order(), IfStatus: oneOf(c, "if_status", body.IfStatus, statuses...), Final: body.Final,
	}})
}

func (s *Server) refundOrder(c *call) error {
	var body struct {
		Lines         []shop.Quantity `json:"lines"`
		Total         *int64          `json:"total"`
		Restock       *bool           `json:"restock"`
		Reason        string          `json:"reason"`
		ExpectedTotal *int64          `json:"expected_total"`
		Location      *string         `json:"location"`
	}
	c.decode(&body)
	refund := &plan.RefundOrder{OrderTarget: c.order(), ExpectedTotal: c.optionalNumber("expected_total", body.ExpectedTotal, 0, shop.MaxAmount)}
	if body.Total == nil {
		refund.Lines, refund.Restock = c.lines("lines", body.Lines), body.Restock == nil || *body.Restock
	} else {
		c.require(body.Lines == nil, "total", "cannot be combined with lines")
		refund.Total = c.number("total", body.Total, 1, shop.MaxAmount)
	}
	refund.Reason, refund.Location = c.reason(body.Reason), c.location("location", body.Location)
	return s.doOrder(c, fasthttp.StatusOK, c.keyed(refund))
}
