package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	firstBackoff      = 20 * time.Millisecond
	longestBackoff    = time.Second
	longestRetryAfter = 30 * time.Second
)

// errWithdrawn is an attempt whose context ended before anything was sent.
var errWithdrawn = errors.New("the order was withdrawn")

func (c *Client) retry(ctx context.Context, plan call, attempt func() error) error {
	state, pace := standing{effect: plan.effect, key: plan.IdempotencyKey}, c.newPacer()
	for ctx.Err() == nil {
		err := attempt()
		state.record(ctx, err)
		if plan.gone != "" && state.inDoubt && errors.Is(err, plan.gone) {
			return nil // It is gone, whichever attempt removed it.
		}
		if state.over || !pace.wait(ctx, err) {
			break
		}
	}
	return state.result(ctx)
}

// A standing is what the attempts so far say about a call.
type standing struct {
	effect effect
	key    string

	err     error
	inDoubt bool // An attempt may have taken effect.
	over    bool // Another attempt would be of no use, or unsafe.
}

func (s *standing) record(ctx context.Context, err error) {
	problem, answered := errors.AsType[*Problem](err)
	_, unsent := errors.AsType[unsentError](err)
	switch {
	case err == nil:
		s.over, s.inDoubt = true, false
	case errors.Is(err, errWithdrawn):
		return
	case answered && problem.Status < http.StatusInternalServerError:
		// A refusal speaks only of its own attempt. An earlier one may have worked, or still be on its way.
		s.over, s.inDoubt = true, s.inDoubt || problem.resent && s.effect != harmless
	case unsent: // Even an unrepeatable call can be tried again.
	default:
		s.over, s.inDoubt = s.effect == unrepeatable || isHopeless(err), s.effect != harmless
	}
	if s.err != nil && !s.over && errors.Is(err, ctx.Err()) {
		return // The failure before says more than that the context has ended.
	}
	s.err = err
}

func (s *standing) result(ctx context.Context) error {
	err := s.err
	switch ended := ctx.Err(); {
	case s.over || ended == nil || errors.Is(err, ended):
	case err == nil:
		err = ended
	default:
		err = fmt.Errorf("%w, after: %w", ended, err)
	}
	if s.inDoubt {
		return &UnknownOutcomeError{IdempotencyKey: s.key, Err: err}
	}
	return err
}

func isHopeless(err error) bool {
	_, hopeless := errors.AsType[hopelessError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return hopeless || untrusted || errors.Is(err, http.ErrSchemeMismatch)
}

// A pacer spaces the attempts at one call.
type pacer struct {
	client  *Client
	started time.Time
	backoff time.Duration
}

func (c *Client) newPacer() pacer {
	return pacer{client: c, started: time.Now(), backoff: firstBackoff}
}

// wait returns when it is time for another attempt, and reports false if there is to be none.
func (p *pacer) wait(ctx context.Context, failure error) bool {
	if p.client.once || ctx.Err() != nil {
		return false
	}
	pause := p.backoff
	p.backoff = min(2*p.backoff, longestBackoff)
	if problem, answered := errors.AsType[*Problem](failure); answered {
		pause = max(pause, min(problem.retryAfter, longestRetryAfter))
	}
	pause += rand.N(pause / 2) // Or all who failed together would return together.

	config := &p.client.config
	if config.RetryFor > 0 && time.Since(p.started)+pause > config.RetryFor {
		return false
	}
	if config.OnRetry != nil {
		config.OnRetry(failure, pause)
	}
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
