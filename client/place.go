package client

import (
	"context"
	"errors"
)

// A NewOrder is a cart to buy or to hold.
type NewOrder struct {
	// IdempotencyKey makes the order happen once, however often it is placed. The client makes one
	// if it is empty. Give one for each attempt to check out, to be safe across your own restarts.
	IdempotencyKey string `json:"-"`

	Customer string     `json:"customer"`
	Lines    []Quantity `json:"lines"`
	Payment  Payment    `json:"payment"`
	// HoldSeconds holds the cart for that long. Without it the order is confirmed at once.
	HoldSeconds int64 `json:"hold_seconds,omitzero"`
	// ExpectedTotal has the order refused with [ErrPriceChanged] if the total is another.
	ExpectedTotal *int64 `json:"expected_total,omitzero"`
	Reference     string `json:"reference,omitzero"`
	// WaitSeconds lets the order wait for that long. It needs HoldSeconds. A cart that could never wait gets
	// [ErrCannotWait], even while there is stock.
	WaitSeconds int64  `json:"wait_seconds,omitzero"`
	Coupon      string `json:"coupon,omitzero"`
	// Points is the most to take from the balance, on an order with [PaymentExternal].
	Points int64 `json:"points,omitzero"`
	// PaymentReference is for an order without a hold.
	PaymentReference string `json:"payment_reference,omitzero"`
	// Replaces makes the order an exchange: the refund and the order both happen, or neither.
	Replaces *Replacement `json:"replaces,omitzero"`
	// Otherwise has further choices, which are tried in turn if the order's own lines are refused.
	Otherwise []Choice `json:"otherwise,omitempty"`
	Claims    []Claim  `json:"claims,omitempty"`
	// Location is where it takes stock, at the prices there. A location's key needs none.
	Location string `json:"location,omitzero"`
}

// A Choice is what an order takes in place of its own lines, its own location, or both.
type Choice struct {
	Lines    []Quantity `json:"lines,omitzero"`
	Location string     `json:"location,omitzero"`
}

// A Claim is a limit of your own, such as one order for each card. Past it, the error is [ErrLimitReached].
type Claim struct {
	Key string `json:"key"`
	Max int64  `json:"max,omitzero"` // The most orders that may have the key. Zero means 1.
}

// A Replacement is what an exchange refunds, of an earlier order of the same customer's. Unless the new
// order names a coupon, it keeps what the customer had saved on those units.
type Replacement struct {
	OrderID string     `json:"order_id"`
	Lines   []Quantity `json:"lines"`
	Restock *bool      `json:"restock,omitzero"` // True if nil.
	Reason  string     `json:"reason,omitzero"`
	// ExpectedTotal is what the refund should return. If it would not, the error is [ErrPriceChanged].
	ExpectedTotal *int64 `json:"expected_total,omitzero"`
}

// PlaceOrder buys a cart, holds it or joins its waitlist, all or nothing.
//
// Concurrent calls may share a request, and are still decided, refused, retried and cancelled each
// by itself.
func (s *ShopClient) PlaceOrder(ctx context.Context, order NewOrder) (*Order, error) {
	encoded, err := encodeOrder(order)
	if err != nil {
		return nil, err
	}
	var result OrderResult
	plan := call{Request: Request{IdempotencyKey: encoded.key}, effect: repeatable}
	err = s.client.retry(ctx, plan, func() error {
		if s.client.config.DisableBatching {
			result = s.sendAlone(ctx, encoded)
		} else {
			result = s.client.batcher.send(ctx, s, encoded)
		}
		return result.Err
	})
	return result.Order, err
}

// An OrderResult is what [ShopClient.PlaceOrder] would have returned for one order.
type OrderResult struct {
	Order *Order
	Err   error
}

// PlaceOrders places any number of orders in as few requests as it can, and returns a result for
// each. They are decided each by itself and in the order given, except that one which has to be
// retried may fall behind those that shared its request.
func (s *ShopClient) PlaceOrders(ctx context.Context, orders []NewOrder) []OrderResult {
	results := make([]OrderResult, len(orders))
	var open []*openOrder
	for i, order := range orders {
		encoded, err := encodeOrder(order)
		if results[i].Err = err; err == nil {
			open = append(open, &openOrder{encoded, standing{effect: repeatable, key: encoded.key}, &results[i]})
		}
	}
	for _, order := range s.placeInTurn(ctx, open) {
		if order.result.Err = order.standing.result(ctx); order.result.Err == nil {
			order.result.Err = errNotReached
		}
	}
	return results
}

var errNotReached = errors.New("the order was not sent, because those before it could not be placed")

// An openOrder is one that PlaceOrders has no result for yet.
type openOrder struct {
	encodedOrder
	standing standing
	result   *OrderResult
}

// placeInTurn returns the orders that it has given up on.
func (s *ShopClient) placeInTurn(ctx context.Context, open []*openOrder) []*openOrder {
	size, pace := batchSize(maxBatchOrders), s.client.newPacer()
	for len(open) > 0 && ctx.Err() == nil {
		group := batch{limit: int(size)}
		for _, order := range open {
			if !group.add(order.encodedOrder) {
				break
			}
		}
		results, err := s.sendBatch(ctx, group.orders)
		size.adapt(len(group.orders), err)

		var failure error
		var again []*openOrder
		for i, result := range results {
			order := open[i]
			if order.standing.record(ctx, result.Err); order.standing.over {
				*order.result = OrderResult{result.Order, order.standing.result(ctx)}
			} else {
				failure, again = result.Err, append(again, order)
			}
		}
		if len(again) < len(results) { // Progress starts the backoff, and RetryFor, afresh.
			pace = s.client.newPacer()
		}
		open = open[len(results)-len(again):]
		if copy(open, again); failure != nil && !pace.wait(ctx, failure) {
			break
		}
	}
	return open
}

// An encodedOrder is ready to be sent.
type encodedOrder struct {
	key      string
	body     []byte
	exchange bool // Only the single route takes it.
}

func encodeOrder(order NewOrder) (encodedOrder, error) {
	const usualOrderBytes = 128
	body, ok := order.appendJSON(make([]byte, 0, usualOrderBytes))
	if !ok {
		return encodedOrder{}, errNotUTF8()
	}
	return encodedOrder{keyOrNew(order.IdempotencyKey), body, order.Replaces != nil}, checkKey(order.IdempotencyKey)
}

// sendAlone makes one attempt at an order, on the single route.
func (s *ShopClient) sendAlone(ctx context.Context, order encodedOrder) OrderResult {
	placed := &Order{}
	if err := s.client.attempt(ctx, postKeyed(s.path("orders"), order.key, nil), order.body, placed); err != nil {
		return OrderResult{Err: err}
	}
	return OrderResult{Order: placed}
}
