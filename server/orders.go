package server

import (
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/shop"
)

const orderIDLength = 36

var (
	statuses = []shop.Status{shop.Held, shop.Confirmed, shop.Cancelled, shop.Expired, shop.Refunded}
	payments = []shop.Payment{shop.Points, shop.External}
)

// lines checks a cart, and merges the lines of each SKU into the first.
func (c *call) lines(sent []shop.Quantity) []shop.Quantity {
	if c.require(len(sent) >= 1 && len(sent) <= shop.MaxLines, "lines", "must have 1 to 100 lines"); !c.ok() {
		return nil
	}
	merged := sent[:0]
	for i, line := range sent {
		if !isText(line.SKU, maxOpaque) {
			c.opaque(fmt.Sprintf("lines[%d].sku", i), line.SKU)
		}
		at := slices.IndexFunc(merged, func(earlier shop.Quantity) bool { return earlier.SKU == line.SKU })
		if at < 0 {
			at, merged = len(merged), append(merged, shop.Quantity{SKU: line.SKU})
		}
		if line.Quantity < 1 || line.Quantity > shop.MaxQuantity-merged[at].Quantity {
			c.require(false, fmt.Sprintf("lines[%d].quantity", i), "must be a whole number from 1 to 1000000, also summed over a SKU's lines")
		}
		merged[at].Quantity += line.Quantity
	}
	return merged
}

// order returns the order that the path names. Anything but an id names one that does not exist.
func (c *call) order() shop.OrderTarget {
	text := c.path("id")
	id, err := uuid.Parse(text)
	if err != nil || len(text) != orderIDLength { // Parse takes an id between any two bytes, too.
		id = uuid.Nil
	}
	return shop.OrderTarget{ID: id}
}

// doOrder has a request decided, and answers with the order.
func (c *call) doOrder(status int, request shop.Request) error {
	result, err := c.do(request)
	if err != nil {
		return err
	}
	return c.replyOrder(status, orderOf(&result))
}

func orderOf(result *engine.Result) *shop.Order {
	if result.Event != nil {
		return result.Event.Order
	}
	return result.Order
}

// An orderBody is a new order, sent alone or in a batch.
type orderBody struct {
	Customer      string          `json:"customer"`
	Lines         []shop.Quantity `json:"lines"`
	Payment       shop.Payment    `json:"payment"`
	HoldSeconds   *int64          `json:"hold_seconds"`
	ExpectedTotal *int64          `json:"expected_total"`
	Reference     *string         `json:"reference"`
}

func (body *orderBody) check(c *call) *shop.PlaceOrder {
	return &shop.PlaceOrder{
		ID:            uuid.Must(uuid.NewV7()), // It could fail only if crypto/rand did, which never does.
		Customer:      c.opaque("customer", body.Customer),
		Lines:         c.lines(body.Lines),
		Payment:       oneOf(c, "payment", &body.Payment, payments...),
		HoldSeconds:   c.numberOr(0, "hold_seconds", body.HoldSeconds, 1, shop.MaxHoldSeconds),
		ExpectedTotal: c.optionalNumber("expected_total", body.ExpectedTotal, 0, shop.MaxAmount),
		Reference:     c.optionalOpaque("reference", body.Reference),
	}
}

func (*Server) placeOrder(c *call) error {
	if c.shop.Busy() { // Whatever an overloaded server spends on a 503 is lost to selling.
		return errBusy
	}
	var body orderBody
	c.decode(&body)
	return c.doOrder(fasthttp.StatusCreated, c.keyed(body.check(c)))
}

func (*Server) confirmOrder(c *call) error {
	var body struct {
		PaymentReference *string `json:"payment_reference"`
		Late             bool    `json:"late"`
	}
	c.decode(&body)
	return c.doOrder(fasthttp.StatusOK, shop.Request{Command: &shop.ConfirmOrder{
		OrderTarget: c.order(), PaymentReference: c.optionalOpaque("payment_reference", body.PaymentReference), Late: body.Late,
	}})
}

func (*Server) extendOrder(c *call) error {
	var body struct {
		HoldSeconds *int64 `json:"hold_seconds"`
	}
	c.decode(&body)
	return c.doOrder(fasthttp.StatusOK, shop.Request{Command: &shop.ExtendOrder{
		OrderTarget: c.order(), HoldSeconds: c.number("hold_seconds", body.HoldSeconds, 1, shop.MaxHoldSeconds),
	}})
}

func (*Server) cancelOrder(c *call) error {
	var body struct {
		IfStatus *shop.Status `json:"if_status"`
	}
	c.decode(&body)
	return c.doOrder(fasthttp.StatusOK, shop.Request{Command: &shop.CancelOrder{
		OrderTarget: c.order(), IfStatus: oneOf(c, "if_status", body.IfStatus, statuses...),
	}})
}

func (*Server) refundOrder(c *call) error {
	var body struct {
		Lines   []shop.Quantity `json:"lines"`
		Restock *bool           `json:"restock"`
		Reason  string          `json:"reason"`
	}
	c.decode(&body)
	return c.doOrder(fasthttp.StatusOK, c.keyed(&shop.RefundOrder{
		OrderTarget: c.order(), Lines: c.lines(body.Lines), Restock: body.Restock == nil || *body.Restock, Reason: c.reason(body.Reason),
	}))
}
