package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
)

const (
	// maxBatchOrders is half of what the route takes. A batch must fit into the server's queue
	// whole, beside those of other clients.
	maxBatchOrders = 500
	maxBatchBytes  = 1<<20 - len(`{"orders":[]}`)
	maxOrderBytes  = 64 << 10
)

var errBadBatch = hopelessError{errors.New("the answer does not have a result for each order of the batch")}

// A batch is orders that fit into one request.
type batch struct {
	limit  int
	orders []encodedOrder
	bytes  int
	closed bool
}

// add reports whether there was room. The first order always finds some.
func (b *batch) add(order encodedOrder) bool {
	size := len(`"idempotency_key":"",,`) + 2*len(order.key) + len(order.body) // At most.
	alone := order.exchange || size > maxOrderBytes                            // Its key may be what takes it past the limit.
	fits := !alone && b.bytes+size <= maxBatchBytes
	if b.closed || len(b.orders) > 0 && !fits {
		return false
	}
	b.orders, b.bytes = append(b.orders, order), b.bytes+size
	b.closed = alone || len(b.orders) == b.limit
	return true
}

// A batchSize is how many orders to send together. It shrinks when whole batches get 503: one that
// is larger than the server's queue would get that for ever.
type batchSize int

func (size *batchSize) adapt(sent int, err error) {
	switch {
	case errors.Is(err, ErrUnavailable):
		*size = min(*size, batchSize(max(sent/2, 1)))
	case err == nil && sent >= int(*size):
		*size = min(*size+*size/8+1, maxBatchOrders)
	}
}

type batchAnswer struct {
	Data []batchResult `json:"data"`
}

type batchResult struct {
	Replayed bool     `json:"replayed"`
	Order    *Order   `json:"order"`
	Problem  *Problem `json:"problem"`
}

func (a *batchAnswer) decode(text []byte) error {
	if a.scan(text) {
		return nil
	}
	*a = batchAnswer{}
	return json.Unmarshal(text, a)
}

// problemsOf returns the problem of a request, or those of the orders in a batch.
func problemsOf(err error, out any) (problems []*Problem) {
	if problem, answered := errors.AsType[*Problem](err); answered {
		return []*Problem{problem}
	}
	if answer, ok := out.(*batchAnswer); ok {
		for _, result := range answer.Data {
			if result.Problem != nil {
				problems = append(problems, result.Problem)
			}
		}
	}
	return problems
}

func isUnavailableInside(out any) bool {
	return slices.ContainsFunc(problemsOf(nil, out), func(problem *Problem) bool {
		return problem.Status >= http.StatusInternalServerError
	})
}

// sendBatch makes one attempt at some orders. It returns a result for each, and the error too if
// the request failed as a whole.
func (s *ShopClient) sendBatch(ctx context.Context, orders []encodedOrder) ([]OrderResult, error) {
	if len(orders) == 1 {
		result := s.sendAlone(ctx, orders[0])
		if errors.Is(result.Err, ErrUnavailable) {
			return []OrderResult{result}, result.Err
		}
		return []OrderResult{result}, nil
	}
	answer := batchAnswer{Data: make([]batchResult, 0, len(orders))}
	err := s.client.attempt(ctx, write(http.MethodPost, s.path("orders", "batch"), nil), batchBody(orders), &answer)
	if err == nil && len(answer.Data) != len(orders) {
		err = errBadBatch
	}
	results := make([]OrderResult, len(orders))
	for i := range results {
		if err != nil {
			results[i].Err = ownCopy(err)
		} else {
			results[i] = answer.Data[i].orderResult()
		}
	}
	return results, err
}

func batchBody(orders []encodedOrder) []byte {
	const usualKeyBytes = 64
	body := make([]byte, 0, len(orders)*(min(len(orders[0].body), 1<<10)+usualKeyBytes))
	body = append(body, `{"orders":[`...)
	for i, order := range orders {
		if i > 0 {
			body = append(body, ',')
		}
		body = appendQuoted(append(body, `{"idempotency_key":`...), order.key)
		body = append(append(body, ','), order.body[1:]...)
	}
	return append(body, "]}"...)
}

// ownCopy keeps callers from sharing a Problem, whose fields they can change.
func ownCopy(err error) error {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return new(*problem)
	}
	return err
}

func (r batchResult) orderResult() OrderResult {
	switch {
	case r.Problem != nil:
		return OrderResult{Err: r.Problem}
	case r.Order == nil:
		return OrderResult{Err: errBadBatch}
	default:
		r.Order.Replayed = r.Replayed
		return OrderResult{Order: r.Order}
	}
}
