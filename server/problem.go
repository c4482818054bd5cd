package server

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/internal/engine/outage"
	"till/shop"
)

// A problem is an RFC 9457 error. Programs go by its code.
type problem struct {
	Type        string      `json:"type"`
	Title       string      `json:"title"`
	Status      int         `json:"status"`
	Code        string      `json:"code"`
	Detail      string      `json:"detail"`
	Field       string      `json:"field,omitzero"`
	SKU         string      `json:"sku,omitzero"`
	Part        string      `json:"part,omitzero"`
	Claim       string      `json:"claim,omitzero"`
	OrderStatus shop.Status `json:"order_status,omitzero"`
	Held        int64       `json:"held,omitzero"`

	encoded []byte // Set on a problem that never changes and must be cheap.
}

func newProblem(status int, code, detail string) *problem {
	return &problem{Type: "urn:till:problem:" + code, Title: fasthttp.StatusMessage(status), Status: status, Code: code, Detail: detail}
}

func (p *problem) Error() string { return p.Detail }

func (p *problem) write(http *fasthttp.RequestCtx) {
	switch p.Status {
	case fasthttp.StatusServiceUnavailable:
		http.Response.Header.Set("Retry-After", "1")
	case fasthttp.StatusUnauthorized:
		http.Response.Header.Set("WWW-Authenticate", "Bearer")
	}
	http.SetUserValue(problemKey{}, p)
	http.SetStatusCode(p.Status)
	http.SetContentType("application/problem+json")
	http.SetBody(p.json())
}

func (p *problem) json() []byte {
	if p.encoded != nil {
		return p.encoded
	}
	encoded, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true)) // It may name a parameter as it was sent.
	return encoded
}

var errBusy = func() *problem {
	p := unavailable(string(outage.ErrBusy))
	p.encoded = p.json()
	return p
}()

var errBodyTooLarge = newProblem(fasthttp.StatusRequestEntityTooLarge, "too_large", "a body may be at most 64 KiB, and a batch of orders or items 1 MiB")

func invalid(field, detail string) *problem {
	if field != "" {
		detail = field + " " + detail
	}
	p := newProblem(fasthttp.StatusBadRequest, "invalid_request", detail)
	p.Field = field
	return p
}

func unavailable(detail string) *problem {
	return newProblem(fasthttp.StatusServiceUnavailable, "unavailable", detail)
}

var refusals = func() map[shop.Code]*problem {
	problems := map[shop.Code]*problem{}
	add := func(status int, code shop.Code, detail string) {
		problems[code] = newProblem(status, string(code), detail)
	}
	add(400, shop.InvalidRequest, "the request is not valid")
	add(404, shop.ShopNotFound, "there is no such shop")
	add(404, shop.ItemNotFound, "there is no such item")
	add(404, shop.OrderNotFound, "there is no such order")
	add(404, shop.CouponNotFound, "there is no such coupon")
	add(404, shop.LocationNotFound, "there is no such location")
	add(403, shop.Forbidden, "the key is for another location")
	add(409, shop.LocationNeeded, "the item has a stock in each location, so this needs a location")
	add(409, shop.MustWait, "the free units are for those who wait, or max_held allows no more holds; join the waitlist with wait_seconds")
	add(409, shop.CannotWait, "the order cannot wait")
	add(409, shop.CouponNotValid, "the coupon is not valid for this order")
	add(409, shop.CouponUsedUp, "the coupon has no uses left")
	add(409, shop.AlreadyPaid, "the order is confirmed under another payment_reference")
	add(409, shop.InUse, "the item is held, or waited for")
	add(409, shop.SoldOut, "not enough of the item is left")
	add(409, shop.NotOnSale, "the item or the location is inactive, or the item is outside its sale window")
	add(409, shop.LimitReached, "the customer would have more than the item's limit")
	add(409, shop.InsufficientPoints, "the customer has too few points")
	add(409, shop.PriceChanged, "the total is not expected_total")
	add(409, shop.StockChanged, "available + held is not the expected count")
	add(409, shop.SettingsDiffer, "the shop exists with other settings")
	add(409, shop.OutOfRange, "a stock, balance, total or list of refunds would leave its range, or the item is unlimited")
	add(409, shop.WrongStatus, "the order's status forbids this")
	add(409, shop.RefundExceedsOrder, "the order has fewer such units, or less of its total, left to refund")
	add(409, shop.PointsChanged, "the customer's points are not as expected")
	add(412, shop.AlreadyExists, "it exists, and If-None-Match asks only to create")
	add(422, shop.KeyReused, "this Idempotency-Key was used for another request")
	return problems
}()

// causes has better words than a code's own, and the field that is at fault if one is.
var causes = map[shop.Cause]struct{ field, detail string }{
	shop.CouponInactive:       {"", "the coupon is inactive"},
	shop.CouponEarly:          {"", "the coupon is not valid before its starts_at"},
	shop.CouponLate:           {"", "the coupon has passed its ends_at"},
	shop.CouponCoversNothing:  {"", "the coupon covers no line of the order"},
	shop.CouponUnderMinimum:   {"", "the lines that the coupon covers are under its min_total"},
	shop.CouponShared:         {"", "the order would wait, and so cannot have a coupon whose max_uses is above 1"},
	shop.CouponUsedByCustomer: {"", "the customer has used the coupon as often as they may"},
	shop.AlreadyWaiting:       {"", "the customer already has an order in the waitlist"},
	shop.AboveLimitPerOrder:   {"", "the quantity is above the item's limit_per_order"},
	shop.AboveMaxHeld:         {"", "the quantity is above the item's max_held, so its turn could never come"},
	shop.CustomerIsErased:     {"", "the order's customer has been erased"},
	shop.HasOpenOrders:        {"", "the customer has a held or waiting order; confirm or cancel it first"},
	shop.HasPoints:            {"", "the customer has points; pay them out, or give them up with forfeit=true"},
	shop.OwesPoints:           {"", "the customer owes points; settle that, or write it off with forfeit=true"},
	shop.DropsATerm:           {"", "orders wait for the item, so a PUT must keep its starts_at, line_opens_at, max_held, limit_per_customer and limit_group; PATCH can remove them"},
	shop.NestedParts:          {"", "a part cannot have parts, and an item cannot be its own"},
	shop.IsAPart:              {"", "the item is a part of another; take it out of that one's uses first"},
	shop.ClaimUsedUp:          {"", "as many orders as its max allows already count against a claim"},
	shop.WaitsForTooMany:      {"", "an order that may wait can have at most 10 units in each choice"},
	shop.WaitsInTwoLists:      {"", "all the items of an order that may wait must have one waitlist"},
	shop.WaitsForUnlike:       {"", "all the choices of an order that may wait must have the same total and allowances"},
	shop.TooManyWants:         {"", "the waitlist has 50,000 different wants, and this would be one more"},
	shop.ChangesWaitlist:      {"", "orders wait for the item, so its waitlist cannot change"},
	shop.CouponElsewhere:      {"", "the coupon is only for orders at its locations"},
	shop.TooManyLocations:     {"", "a shop may have at most 1000 locations"},
	shop.ChangesByLocation:    {"", "by_location can change only while the item has no stock and no open order"},
	shop.StockedFromTheStart:  {"initial_stock", "initial_stock must be 0 with by_location; add stock at each location"},
	shop.HasOneStock:          {"location", "location does not go with an item that has one stock for the whole shop"},
	shop.DrawIsOpen:           {"", "the order of the waitlist is a secret until its draw has closed"},
	shop.DrawNeedsEmptyList:   {"", "a draw needs an empty waitlist; end the waits first, or use another waitlist"},
	shop.WaitsWithSharedClaim: {"", "an order that may wait cannot have a claim whose max is above 10"},
	shop.NotOneKindOff:        {"percent_off", "percent_off, amount_off or basis_points_off is required, and only one of them"},
	shop.ShopBeingDeleted:     {"", "a shop with this id is still being deleted; try again in a few seconds"},
	shop.OtherCustomer:        {"replaces.order_id", "replaces.order_id must be an order of the same customer"},
	shop.EndsTooEarly:         {"ends_at", "ends_at must be after starts_at"},
	shop.LineOpensTooLate:     {"line_opens_at", "line_opens_at needs a later starts_at"},
}

func problemOf(refusal *shop.Refusal) *problem {
	p := *refusals[refusal.Code]
	p.SKU, p.Part, p.Claim, p.OrderStatus, p.Held = refusal.SKU, refusal.Part, refusal.Claim, refusal.Status, refusal.Held
	if cause, known := causes[refusal.Cause]; known {
		p.Field, p.Detail = cause.field, cause.detail
	} else if refusal.Cause == shop.BelowHeld {
		p.Detail = fmt.Sprintf("the shelf cannot have fewer units than the %d that are held", refusal.Held)
	}
	return &p
}

func (s *Server) problemFor(err error, r route, requestID func() string) *problem {
	if refusal, ok := errors.AsType[*shop.Refusal](err); ok {
		return problemOf(refusal)
	}
	if errors.Is(err, outage.ErrGone) {
		return refusals[shop.ShopNotFound]
	}
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	s.logFailure.Do(func() {
		s.Log.Warn("answering 503", "route", r.method+" "+r.path, "request_id", requestID(), "error", err)
	})
	if reason, ok := errors.AsType[outage.Error](err); ok {
		return unavailable(string(reason))
	}
	return unavailable("a store failed; the server's log has the cause")
}
