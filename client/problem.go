package client

import (
	"fmt"
	"net/http"
	"time"
)

// A Code says why a call was refused. It is an error so that errors.Is(err, ErrSoldOut) works.
// A newer server may send codes that are not listed here.
type Code string //nolint:errname // The API names it.

func (c Code) Error() string { return string(c) }

// The codes of problems.
const (
	ErrInvalidRequest     Code = "invalid_request"
	ErrUnauthorized       Code = "unauthorized"
	ErrForbidden          Code = "forbidden"
	ErrNotFound           Code = "not_found"
	ErrShopNotFound       Code = "shop_not_found"
	ErrItemNotFound       Code = "item_not_found"
	ErrOrderNotFound      Code = "order_not_found"
	ErrCouponNotFound     Code = "coupon_not_found"
	ErrLocationNotFound   Code = "location_not_found"
	ErrMethodNotAllowed   Code = "method_not_allowed"
	ErrNotOnSale          Code = "not_on_sale"
	ErrLimitReached       Code = "limit_reached"
	ErrSoldOut            Code = "sold_out"
	ErrMustWait           Code = "must_wait"
	ErrCannotWait         Code = "cannot_wait"
	ErrLocationNeeded     Code = "location_needed"
	ErrCouponNotValid     Code = "coupon_not_valid"
	ErrCouponUsedUp       Code = "coupon_used_up"
	ErrInsufficientPoints Code = "insufficient_points"
	ErrPriceChanged       Code = "price_changed"
	ErrStockChanged       Code = "stock_changed"
	ErrPointsChanged      Code = "points_changed"
	ErrHistoryChanged     Code = "history_changed"
	ErrSettingsDiffer     Code = "settings_differ"
	ErrOutOfRange         Code = "out_of_range"
	ErrWrongStatus        Code = "wrong_status"
	ErrRefundExceedsOrder Code = "refund_exceeds_order"
	ErrAlreadyPaid        Code = "already_paid"
	ErrInUse              Code = "in_use"
	ErrAlreadyExists      Code = "already_exists"
	ErrTooLarge           Code = "too_large"
	ErrKeyReused          Code = "key_reused"
	ErrUnavailable        Code = "unavailable"
)

// A Problem is an answer that is not a success, as RFC 9457 describes it.
type Problem struct { //nolint:errname // RFC 9457 names it.
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	// Code is empty if something else than till answered, such as a proxy.
	Code Code `json:"code"`
	// Detail is for people, and its wording may change.
	Detail string `json:"detail"`

	// The cause, where it is a field of the request, an item, its part, a claim's key or the order's status.
	Field       string      `json:"field,omitzero"`
	SKU         string      `json:"sku,omitzero"`
	Part        string      `json:"part,omitzero"`
	Claim       string      `json:"claim,omitzero"`
	OrderStatus OrderStatus `json:"order_status,omitzero"`
	// Held is how many units are held, if a count of stock was below that.
	Held int64 `json:"held,omitzero"`

	// RequestID finds the request in the server's log.
	RequestID string `json:"-"`

	retryAfter time.Duration
	resent     bool // net/http had sent the request before, and got no answer.
}

func (p *Problem) Error() string { return fmt.Sprintf("%s (%d %s)", p.Detail, p.Status, p.Code) }

// Is reports whether the target is the problem's [Code].
func (p *Problem) Is(target error) bool { return target == error(p.Code) }

// unsendable is what the server would say of a value, if it could be sent as it is.
func unsendable(detail string) *Problem {
	return &Problem{
		Type: "urn:till:problem:" + string(ErrInvalidRequest), Title: http.StatusText(http.StatusBadRequest),
		Status: http.StatusBadRequest, Code: ErrInvalidRequest, Detail: detail,
	}
}

// An UnknownOutcomeError means that a write may or may not have taken effect, and that the client
// has stopped trying to find out.
type UnknownOutcomeError struct {
	// IdempotencyKey is the key that the call was sent under, if it takes one. The same call under
	// this key takes effect only if the first did not.
	IdempotencyKey string
	// Err wraps the last failure, and the context's error if that is what ended the call.
	Err error
}

func (e *UnknownOutcomeError) Error() string { return "the outcome is unknown: " + e.Err.Error() }

func (e *UnknownOutcomeError) Unwrap() error { return e.Err }
