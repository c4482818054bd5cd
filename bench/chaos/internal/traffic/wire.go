package traffic

import (
	"net/http"

	"github.com/go-json-experiment/json"
	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/chaos/internal/history"
	"till/client"
)

type object = map[string]any

// route returns a request's path within its shop, and its body, which is nil for a read.
func route(r *history.Request) ([]string, object) {
	switch r.Kind {
	case history.Order:
		body := object{"customer": r.Customer, "lines": r.Lines, "payment": r.Payment, "reference": r.ID}
		if r.HoldSeconds > 0 {
			body["hold_seconds"] = r.HoldSeconds
		}
		return []string{"orders"}, body
	case history.Confirm:
		return []string{"orders", r.Order, "confirm"}, object{"payment_reference": r.ID, "late": true}
	case history.Cancel:
		return []string{"orders", r.Order, "cancel"}, object{}
	case history.Refund:
		return []string{"orders", r.Order, "refunds"}, object{"lines": r.Lines, "reason": r.ID}
	case history.TopUp:
		return []string{"customers", r.Customer, "points"}, object{"amount": r.Amount, "reason": r.ID}
	case history.Restock:
		return []string{"items", r.SKU, "stock"}, object{"add": r.Amount, "reason": r.ID}
	case history.ReadItem:
		return []string{"items", r.SKU}, nil
	default:
		return []string{"customers", r.Customer}, nil
	}
}

func batchRoute(calls []history.Call) ([]string, object) {
	orders := make([]object, len(calls))
	for i := range calls {
		_, orders[i] = route(&calls[i].Request)
		orders[i]["idempotency_key"] = calls[i].Request.ID
	}
	return []string{"orders", "batch"}, object{"orders": orders}
}

func (d *Driver) aim(target *vegeta.Target, calls []history.Call) (err error) {
	call := &calls[0]
	path, body := route(&call.Request)
	if call.Batch != 0 {
		path, body = batchRoute(calls)
	}
	target.Method = http.MethodGet
	target.URL = d.service.URLs[call.Server] + client.ShopPath(d.record.Shop, path...)
	target.Header = http.Header{"Authorization": {"Bearer " + d.service.Key}}
	if call.Request.Kind.Keyed() && call.Batch == 0 {
		// In lower case, or net/http would resend the request unseen when a connection dies.
		target.Header["idempotency-key"] = []string{call.Request.ID}
	}
	if body != nil {
		target.Method = http.MethodPost
		target.Body, err = json.Marshal(body, json.Deterministic(true))
	}
	return err
}

// readAnswers fills in the calls of one HTTP request. A batch that fails as a whole gives each of
// its orders that failure.
func readAnswers(calls []history.Call, result *vegeta.Result) {
	for i := range calls {
		readAnswer(&calls[i], result)
	}
	if calls[0].Batch == 0 || !calls[0].Succeeded() {
		return
	}
	var answer struct {
		Data []struct {
			Status   int            `json:"status"`
			Replayed bool           `json:"replayed"`
			Order    history.Data   `json:"order"`
			Problem  client.Problem `json:"problem"`
		} `json:"data"`
	}
	readable := json.Unmarshal(result.Body, &answer) == nil && len(answer.Data) == len(calls)
	for i := range calls {
		call := &calls[i]
		if !readable || answer.Data[i].Status == 0 {
			call.Status, call.Code = http.StatusBadGateway, "in a batch whose answer has no result for it"
			continue
		}
		own := &answer.Data[i]
		call.Status, call.Replayed, call.Reply, call.Code = own.Status, own.Replayed, own.Order, string(own.Problem.Code)
	}
}

// readAnswer fills in the rest of a call. An answer that cannot be read is left empty, which no
// check lets pass.
func readAnswer(call *history.Call, result *vegeta.Result) {
	call.Sent, call.Answered, call.Status = result.Timestamp, result.End(), int(result.Code)
	call.Replayed = result.Headers.Get("Idempotent-Replayed") == "true"
	call.Stale = result.Headers.Get("Till-Stale") == "true"
	if call.Succeeded() {
		_ = json.Unmarshal(result.Body, &call.Reply)
		return
	}
	var problem client.Problem
	_ = json.Unmarshal(result.Body, &problem)
	call.Code = string(problem.Code)
}
