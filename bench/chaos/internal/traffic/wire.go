package traffic

import (
	"maps"
	"net/http"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/chaos/internal/history"
	"till/client"
)

type object = map[string]any

// route returns a request's method, its path within its shop, and its body if it has one.
func route(r *history.Request) (method string, path []string, body object) {
	switch r.Kind {
	case history.Order, history.Exchange:
		return http.MethodPost, []string{"orders"}, orderBody(r)
	case history.Confirm:
		if body = (object{"payment_reference": r.ID, "late": true}); !r.Exclusive {
			body["exclusive"] = false
		}
		return http.MethodPost, []string{"orders", r.Order, "confirm"}, body
	case history.Cancel:
		if body = (object{"final": r.Final}); r.IfStatus != "" {
			body["if_status"] = r.IfStatus
		}
		return http.MethodPost, []string{"orders", r.Order, "cancel"}, body
	case history.Refund:
		if body = (object{"total": r.Amount, "reason": r.ID}); r.Amount == 0 {
			body = object{"lines": r.Returned, "restock": !r.Spoilt, "reason": r.ID}
		}
		return http.MethodPost, []string{"orders", r.Order, "refunds"}, at(r, body)
	case history.TopUp:
		return http.MethodPost, []string{"customers", r.Customer, "points"}, object{"amount": r.Amount, "reason": r.ID}
	case history.Restock:
		return http.MethodPost, []string{"items", r.SKU, "stock"}, at(r, object{"add": r.Amount, "reason": r.ID})
	case history.SaveItem:
		return http.MethodPut, []string{"items", r.SKU}, itemBody(r)
	case history.RenameItem:
		return http.MethodPatch, []string{"items", r.SKU}, object{"name": r.ID}
	case history.SaveLocation:
		return http.MethodPut, []string{"locations", r.Location}, object{"name": r.ID, "active": !r.Closes}
	case history.DeleteItem:
		return http.MethodDelete, []string{"items", r.SKU}, nil
	case history.Erase:
		return http.MethodDelete, []string{"customers", r.Customer}, nil
	case history.ReadItem:
		return http.MethodGet, []string{"items", r.SKU}, nil
	default:
		return http.MethodGet, []string{"customers", r.Customer}, nil
	}
}

// at gives a body the request's locations, if it has any.
func at(r *history.Request, body object) object {
	if r.Location != "" {
		body["location"] = r.Location
	}
	if r.From != "" {
		body["from"] = r.From
	}
	return body
}

func orderBody(r *history.Request) object {
	body := object{
		"customer": r.Customer, "lines": r.Lines, "payment": r.Payment, "reference": r.ID,
		"points": r.Points, "coupon": r.Coupon, "hold_seconds": r.HoldSeconds, "wait_seconds": r.WaitSeconds, "otherwise": r.Otherwise,
	}
	maps.DeleteFunc(body, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	if r.Claim != "" {
		body["claims"] = []object{{"key": r.Claim, "max": history.ClaimMax}}
	}
	if r.Kind == history.Exchange {
		body["replaces"] = object{"order_id": r.Order, "lines": r.Returned, "restock": !r.Spoilt, "reason": history.Exchanged}
	}
	return at(r, body)
}

func itemBody(r *history.Request) object {
	body := object{"name": r.ID, "price": 13, "initial_stock": 8}
	if start := r.StartsAt; !start.IsZero() {
		maps.Copy(body, object{
			"line_opens_at": start.Add(-time.Minute), "starts_at": start, "ends_at": start.Add(dropLength),
			"max_held": 5, "limit_per_customer": 4,
		})
	}
	if r.SizeOf != "" {
		maps.Copy(body, object{"waitlist": r.SizeOf, "limit_group": r.SizeOf, "uses": []history.Line{{SKU: hall, Quantity: 1}}})
	}
	return body
}

func batchRoute(calls []history.Call) ([]string, object) {
	orders := make([]object, len(calls))
	for i := range calls {
		orders[i] = orderBody(&calls[i].Request)
		orders[i]["idempotency_key"] = calls[i].Request.ID
	}
	return []string{"orders", "batch"}, object{"orders": orders}
}

func (d *Driver) aim(target *vegeta.Target, calls []history.Call) (err error) {
	call := &calls[0]
	if call.Request.Kind == history.Poll {
		target.Method, target.URL = http.MethodGet, d.service.URLs[call.Server]+"/v1/tickets/"+call.Request.Ticket
		return nil
	}
	method, path, body := route(&call.Request)
	if call.Batch != 0 {
		path, body = batchRoute(calls)
	}
	target.Method, target.URL = method, d.service.URLs[call.Server]+d.path(path...)
	if call.Request.Forfeit {
		target.URL += "?forfeit=true"
	}
	target.Header = http.Header{"Authorization": {"Bearer " + d.service.Key}}
	if call.Request.Kind.Keyed() && call.Batch == 0 {
		// In lower case, or net/http would resend the request unseen when a connection dies.
		target.Header["idempotency-key"] = []string{call.Request.ID}
	}
	if body != nil {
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
