package engine

import (
	"context"
	"errors"

	"till/shop"
)

// An Answer is what Do would return for one request.
type Answer struct {
	Result
	Err error
}

// DoAll decides keyed requests, each alone and in the order given. They enter the queue whole, or
// it returns ErrBusy.
func (s *Shop) DoAll(ctx context.Context, requests []shop.Request) ([]Answer, error) {
	count := int64(len(requests))
	if s.queue.waiting.Add(count) > int64(s.engine.config.MaxQueue) {
		s.queue.waiting.Add(-count)
		return nil, ErrBusy
	}
	batches, places := make([]*batch, count), make([]int, count)
	for i, request := range requests {
		batches[i], places[i] = s.enqueue(request)
	}
	for _, b := range batches {
		<-b.done
	}
	s.queue.waiting.Add(-count)

	answers := make([]Answer, count)
	for i, b := range batches {
		answer := &answers[i]
		switch {
		case b.err != nil && !errors.Is(b.err, errLost):
			answer.Err = b.err
		case b.err != nil || b.step.Outcomes[places[i]].AskLedger != "":
			answer.Result, answer.Err = s.do(ctx, requests[i])
		default:
			answer.Result, answer.Err = resultOf(&b.step.Outcomes[places[i]])
		}
	}
	return answers, nil
}
