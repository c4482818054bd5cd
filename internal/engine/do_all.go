package engine

import (
	"context"
	"errors"

	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/shop"
)

// An Answer is what Do would return for one request.
type Answer struct {
	Result
	Err error
}

// DoAll decides keyed requests that name no earlier order, each alone and in the order given. They
// enter the queue whole, or it returns outage.ErrBusy.
func (s *Shop) DoAll(ctx context.Context, requests []shop.Request) ([]Answer, error) {
	if !s.queue.admit(len(requests)) {
		return nil, outage.ErrBusy
	}
	defer s.queue.leave(len(requests))
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return s.doAll(ctx, requests), nil
}

func (s *Shop) doAll(ctx context.Context, requests []shop.Request) []Answer {
	answers := make([]Answer, len(requests))
	var (
		repeated, lost []int // Places in requests.
		awaited        *shop.Step
		awaitErr       error
	)
	for place, ticket := range s.queue.enterAll(requests) {
		answer, err := ticket.wait()
		if err == nil && answer.AskLedger != "" {
			if answer.step != awaited {
				awaited, awaitErr = answer.step, s.relay.Await(ctx, answer.step.Head.Position)
			}
			err = awaitErr
		}
		switch {
		case errors.Is(err, relay.ErrLost) && ctx.Err() != nil:
			answers[place].Err = outage.ErrTimeout
		case errors.Is(err, relay.ErrLost):
			lost = append(lost, place)
		case err != nil:
			answers[place].Err = err
		case answer.AskLedger != "":
			repeated = append(repeated, place)
		default:
			answers[place].Result, answers[place].Err = resultOf(answer.Outcome)
		}
	}
	if len(repeated) > 0 {
		scatter(answers, repeated, s.replay(ctx, gather(requests, repeated)...))
	}
	if len(lost) > 0 {
		scatter(answers, lost, s.doAll(ctx, gather(requests, lost)))
	}
	return answers
}

func gather(requests []shop.Request, places []int) []shop.Request {
	gathered := make([]shop.Request, len(places))
	for i, place := range places {
		gathered[i] = requests[place]
	}
	return gathered
}

func scatter(into []Answer, places []int, answers []Answer) {
	for i, place := range places {
		into[place] = answers[i]
	}
}
