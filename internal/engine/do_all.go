package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"till/internal/engine/outage"
	"till/internal/engine/relay"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
)

// An Answer is what Do would return for one request.
type Answer struct {
	Result
	Err error
}

func (a Answer) isDecided() bool {
	_, refused := errors.AsType[*shop.Refusal](a.Err)
	return a.Err == nil || refused
}

// DoAll decides requests that name no earlier order, and are keyed or safe to repeat, each alone and in the order given.
// They enter the queue whole, or it returns outage.ErrBusy.
func (s *Shop) DoAll(ctx context.Context, requests []plan.Request) ([]Answer, error) {
	if !s.queue.admit(len(requests)) {
		return nil, outage.ErrBusy
	}
	defer s.queue.leave(len(requests))
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	s.queue.rush.Begin(len(requests))
	unanswered := s.decider.unanswered.Load()
	answers := s.doAll(ctx, requests)
	for i := range answers {
		answers[i].Err = s.doubt(answers[i].Err, unanswered)
	}
	s.queue.rush.End(len(requests), slices.ContainsFunc(answers, Answer.isDecided))
	return answers, nil
}

func (s *Shop) doAll(ctx context.Context, requests []plan.Request) []Answer {
	answers := make([]Answer, len(requests))
	var (
		repeated, lost []int // Places in requests.
		awaited        *part
		awaitErr       error
	)
	for place, slot := range s.queue.enterAll(requests) {
		answer, err := slot.wait()
		switch {
		case err != nil, answer.Ask == "":
		case answer.Ask == post.ForRoom:
			err = outage.ErrOutboxFull
		case answer.Ask != post.ForKey:
			err = relay.ErrLost // It must be decided again, like one that is.
		default:
			if answer.step != awaited {
				awaited, awaitErr = answer.step, s.relay.Await(ctx, answer.step.head)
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
		case answer.Ask != "":
			repeated = append(repeated, place)
		default:
			answers[place].Result, answers[place].Err = resultOf(answer.Outcome)
		}
	}
	if len(repeated) > 0 {
		scatter(answers, repeated, s.replay(ctx, pick(requests, repeated)...))
	}
	if len(lost) > 0 {
		time.Sleep(retryPause)
		scatter(answers, lost, s.doAll(ctx, pick(requests, lost)))
	}
	return answers
}

// pick returns the values at some places, and scatter puts values there.
func pick[T any](from []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = from[place]
	}
	return picked
}

func scatter[T any](into []T, places []int, values []T) {
	for i, place := range places {
		into[place] = values[i]
	}
}
