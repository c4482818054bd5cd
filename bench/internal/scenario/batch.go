package scenario

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// BatchSize is how many orders a batch carries.
const BatchSize = 100

func (c *Crowd) buyInBatch(n uint64) Call {
	call := c.buyOne(n * BatchSize)
	call.Route, call.customers = Batch, c.customers
	return call
}

// member returns one order of a batch, as the single route takes it.
func (c *Call) member(i int) Call {
	return Call{Route: Order, key: c.key + uint64(i), customer: (c.customer + i) % c.customers, cart: c.cart}
}

func (c *Call) appendBatch(b []byte) []byte {
	b = append(b, `{"orders":[`...)
	for i := range BatchSize {
		if i > 0 {
			b = append(b, ',')
		}
		order := c.member(i)
		b = append(order.appendKey(append(order.appendOrder(b), `,"idempotency_key":"`...)), `"}`...)
	}
	return append(b, "]}"...)
}

type batchResult struct {
	Status  int            `json:"status"`
	Problem jsontext.Value `json:"problem"`
}

// recordBatch books each order of an answered batch, and returns the worst of their outcomes.
func (c *Crowd) recordBatch(call Call, body []byte) (Outcome, error) {
	results, err := readBatch(body)
	if err != nil {
		return NoAnswer, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	worst := Accepted
	for i, result := range results {
		outcome, err := c.book(call.member(i), result.Status, result.Problem)
		if err != nil {
			return outcome, err
		}
		worst = max(worst, outcome)
	}
	return worst, nil
}

var allCreated = slices.Repeat([]batchResult{{Status: http.StatusCreated}}, BatchSize)

// readBatch parses an answer only if some order failed: parsing them all would take a good part
// of the CPU that the server needs.
func readBatch(body []byte) ([]batchResult, error) {
	if bytes.Count(body, []byte(`{"status":201,`)) == BatchSize {
		return allCreated, nil
	}
	var answer struct {
		Data []batchResult `json:"data"`
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, fmt.Errorf("read the answer to a batch: %w", err)
	}
	if len(answer.Data) != BatchSize {
		return nil, fmt.Errorf("a batch of %d orders got %d results", BatchSize, len(answer.Data))
	}
	return answer.Data, nil
}
