package service

import (
	"context"
	"slices"
	"time"
)

// Each step of Stop has a limit, and all of them together have stopTimeout.
const (
	stopTimeout     = 18 * time.Second
	requestsTimeout = 10 * time.Second
	webhooksTimeout = 3 * time.Second
	relayTimeout    = 10 * time.Second
	closeTimeout    = time.Second
	// lastWords is how long a step that is out of time gets to log what it leaves undone.
	lastWords = 100 * time.Millisecond
)

type stopStep struct {
	name    string
	timeout time.Duration
	run     func(context.Context)
}

// Stop serves out the drain delay. Within 20 s it then finishes the requests in progress, relays
// what it can, and disconnects. What a frozen store holds up is left behind.
func (s *Service) Stop() { s.stopOnce.Do(s.stop) }

func (s *Service) stop() {
	if s.listener != nil && s.config.DrainDelay > 0 {
		s.server.Drain()
		time.Sleep(s.config.DrainDelay)
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	s.stopWaiting()
	if s.listener != nil {
		s.onStop("requests", requestsTimeout, s.finishRequests)
	}
	for _, step := range slices.Backward(s.steps) {
		if !step.finishes(ctx) {
			s.config.Log.Warn("stopping without waiting any longer", "for", step.name)
		}
	}
}

func (s *Service) finishRequests(ctx context.Context) {
	if err := s.server.Shutdown(ctx); err != nil {
		s.config.Log.Warn("some requests were cut off", "error", err)
	}
	s.listener.Close() // In case Serve had yet to take it.
}

func (step stopStep) finishes(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, step.timeout)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		step.run(ctx)
	}()
	deadline, _ := ctx.Deadline()
	select {
	case <-done:
		return true
	case <-time.After(max(0, time.Until(deadline)) + lastWords):
		return false
	}
}

// onStop adds a step to Stop. The steps run in reverse.
func (s *Service) onStop(name string, timeout time.Duration, run func(context.Context)) {
	s.steps = append(s.steps, stopStep{name, timeout, run})
}

func (s *Service) closeOnStop(name string, disconnect func()) {
	s.onStop(name, closeTimeout, func(context.Context) { disconnect() })
}
