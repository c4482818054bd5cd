package server

import (
	"errors"
	"strconv"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/internal/monitor"
	"till/shop"
	"till/shop/plan"
)

func (s *Server) placeOrders(c *call) error {
	if c.shop.Busy() {
		return errBusy
	}
	orders := c.decodeBatch()
	if !c.ok() {
		return nil
	}
	requests, problems := s.checkBatch(c, orders)
	var answers []engine.Answer
	if len(requests) > 0 {
		var err error
		if answers, err = c.shop.DoAll(c.ctx, requests); err != nil {
			return err
		}
	}

	c.http.SetContentType(contentTypeJSON)
	response := &c.http.Response
	response.SwapBody(s.appendResults(c, response.SwapBody(nil)[:0], problems, answers))
	return nil
}

// checkBatch returns a request for each good order, and for every order its problem or nil.
func (s *Server) checkBatch(c *call, orders []batchedOrder) ([]plan.Request, []*problem) {
	requests, problems := make([]plan.Request, 0, len(orders)), make([]*problem, len(orders))
	for i := range orders {
		order := &orders[i]
		alone := call{invalid: order.unreadable, key: c.key}
		command := order.check(&alone)
		alone.require(order.Replaces == nil, "replaces", "cannot be sent in a batch")
		key := alone.opaque("idempotency_key", order.Key)
		if problems[i] = alone.invalid; alone.ok() {
			s.addSecrets(c, command)
			request := plan.Keyed(c.ownKey(key), command)
			request.Actor = c.actor()
			requests = append(requests, request)
		}
	}
	return requests, problems
}

// appendResults renders a batch's answer. The orders that have no problem yet take the answers in turn.
func (s *Server) appendResults(c *call, b []byte, problems []*problem, answers []engine.Answer) []byte {
	placed, refused := 0, map[shop.Refusal]*problem{}
	b = append(b, `{"data":[`...)
	for i, p := range problems {
		if i > 0 {
			b = append(b, ',')
		}
		if p == nil {
			answer := &answers[0]
			answers = answers[1:]
			if answer.Err == nil {
				b = s.appendPlaced(c, b, &answer.Result)
				placed++
				continue
			}
			p = s.batchProblem(c, answer.Err, refused)
		}
		b = appendProblem(b, p)
		s.countBatched(p.Code, 1)
	}
	s.countBatched(monitor.OK, placed)
	return append(b, "]}"...)
}

// batchProblem encodes each refusal once: after a sell-out, whole batches get the same one.
func (s *Server) batchProblem(c *call, err error, seen map[shop.Refusal]*problem) *problem {
	batch := route{method: fasthttp.MethodPost, path: inShop + batchRoute}
	refusal, ok := errors.AsType[*shop.Refusal](err)
	if !ok {
		return s.problemFor(err, batch, c.requestID)
	}
	p := seen[*refusal]
	if p == nil {
		p = problemOf(refusal)
		p.encoded = p.json()
		seen[*refusal] = p
	}
	return p
}

func (s *Server) appendPlaced(c *call, b []byte, result *engine.Result) []byte {
	b = strconv.AppendBool(append(b, `{"status":201,"replayed":`...), result.Replayed)
	b = s.appendOrder(c, append(b, `,"order":`...), result.Event.Order, result.Event.Place)
	return append(b, '}')
}

func appendProblem(b []byte, p *problem) []byte {
	b = strconv.AppendInt(append(b, `{"status":`...), int64(p.Status), 10)
	b = append(append(b, `,"problem":`...), p.json()...)
	return append(b, '}')
}

func (s *Server) countBatched(code string, orders int) {
	if s.Metrics != nil {
		s.Metrics.BatchedOrders(code, orders)
	}
}
