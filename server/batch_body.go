package server

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"
)

const (
	batchRoute     = "/orders/batch"
	maxBatchLength = 1000
	maxBatchBody   = 1 << 20
)

// bodyLimit goes by the headers alone, so that an oversized body is never buffered.
func bodyLimit(header *fasthttp.RequestHeader) int {
	path := header.RequestURI()
	if end := bytes.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	if header.IsPost() && (bytes.HasSuffix(path, []byte(batchRoute)) || bytes.HasSuffix(path, []byte(itemsRoute))) {
		return maxBatchBody
	}
	return maxBody
}

// A batchedOrder is one order of a batch, as it was sent.
type batchedOrder struct {
	orderBody
	Key string `json:"idempotency_key"`

	unreadable *problem
}

// decodeBatch reads a batch. A fault inside an order is that order's alone, unless it breaks the
// JSON around it.
func (c *call) decodeBatch() []batchedOrder {
	var flawless struct {
		Orders flawlessOrders `json:"orders"`
	}
	if json.Unmarshal(c.http.PostBody(), &flawless, strict) == nil && len(flawless.Orders) > 0 {
		return flawless.Orders
	}

	var body struct {
		Orders rawOrders `json:"orders"`
	}
	c.decodeFrom(c.http.PostBody(), &body, strict, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	c.require(len(body.Orders) >= 1 && len(body.Orders) <= maxBatchLength, "orders", "must have 1 to 1000 orders")
	if !c.ok() {
		return nil
	}
	orders := make([]batchedOrder, len(body.Orders))
	for i, text := range body.Orders {
		var alone call
		if len(text) > maxBody {
			alone.invalid = errBodyTooLarge
		} else {
			alone.decodeFrom(text, &orders[i], strict)
		}
		orders[i].unreadable = alone.invalid
	}
	return orders
}

var errFlawed = errors.New("the orders must be read one by one")

// flawlessOrders reads the usual batch in one pass, and gives up at the first fault.
type flawlessOrders []batchedOrder

func (orders *flawlessOrders) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	const usualOrderBytes = 128
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errFlawed
	}
	*orders = make(flawlessOrders, 0, min(len(decoder.UnreadBuffer())/usualOrderBytes+1, maxBatchLength))
	for decoder.PeekKind() != ']' {
		if decoder.PeekKind() != '{' || len(*orders) == maxBatchLength {
			return errFlawed
		}
		start := decoder.InputOffset()
		*orders = append(*orders, batchedOrder{})
		if err := json.UnmarshalDecode(decoder, &(*orders)[len(*orders)-1]); err != nil {
			return err
		}
		if decoder.InputOffset()-start > maxBody {
			return errFlawed
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// rawOrders splits a batch into its orders. It keeps one more than a batch may have, at most.
type rawOrders []jsontext.Value

func (orders *rawOrders) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if len(*orders) > 0 { // Names may come twice here, so that only the order that has them is refused.
		return jsontext.ErrDuplicateName
	}
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		text, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if len(*orders) <= maxBatchLength {
			*orders = append(*orders, text.Clone())
		}
	}
	_, err := decoder.ReadToken()
	return err
}
