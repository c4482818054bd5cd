// Package gather lets concurrent questions share a round trip to a store. It is the service's own,
// and no API.
package gather

import (
	"context"
	"runtime"
	"sync"
	"time"
)

const (
	maxYields = 8
	maxLanes  = 2
	// enough questions make a call's own cost small. Waiting for more would only leave the store idle.
	enough = 48
	// Most is how many questions go together, and so how many one call should bring.
	Most    = 512
	timeout = 15 * time.Second
)

// A Gatherer lets concurrent questions share a call. Whatever arrives while its lanes are
// busy goes together next. A question waits for company only if it asks to.
type Gatherer[Question, Answer any] struct {
	// AnswerAll returns an answer for each question.
	AnswerAll func(context.Context, []Question) ([]Answer, error)
	// Thrifty is for calls that cost far more CPU than they wait. Until there are enough questions, it
	// makes one at a time, and first lets those who are about to ask join in.
	Thrifty bool

	mu      sync.Mutex
	waiting []*gathering[Question, Answer] // Bounded by the callers' queues.
	lanes   int
}

type gathering[Question, Answer any] struct {
	due       time.Time // It gathers until then, even if a lane is free.
	questions []Question
	answers   []Answer
	err       error
	done      chan struct{}
}

// Ask returns the answers to some questions, which are put after the call began.
func (g *Gatherer[Question, Answer]) Ask(ctx context.Context, questions ...Question) ([]Answer, error) {
	return g.AskWithin(ctx, 0, questions...)
}

// AskWithin lets the questions wait that long for others.
func (g *Gatherer[Question, Answer]) AskWithin(ctx context.Context, patience time.Duration, questions ...Question) ([]Answer, error) {
	joined, first := g.join(patience, questions)
	select {
	case <-joined.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if joined.err != nil {
		return nil, joined.err
	}
	return joined.answers[first : first+len(questions)], nil
}

func (g *Gatherer[Question, Answer]) join(patience time.Duration, questions []Question) (joined *gathering[Question, Answer], first int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if n := len(g.waiting); n == 0 || len(g.waiting[n-1].questions)+len(questions) > Most {
		g.waiting = append(g.waiting, &gathering[Question, Answer]{due: time.Now().Add(patience), done: make(chan struct{})})
	}
	joined = g.waiting[len(g.waiting)-1]
	first = len(joined.questions)
	joined.questions = append(joined.questions, questions...)
	if g.lanes == 0 || g.lanes < maxLanes && (!g.Thrifty || len(joined.questions) >= enough) {
		g.lanes++
		go g.runLane()
	}
	return joined, first
}

func (g *Gatherer[Question, Answer]) runLane() {
	for next := g.take(); next != nil; next = g.take() {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		next.answers, next.err = g.AnswerAll(ctx, next.questions)
		cancel()
		close(next.done)
		if next.err != nil {
			g.failWaiting(next.err)
		}
	}
}

// take returns the oldest gathering once it is due, or ends the lane if there is none.
func (g *Gatherer[Question, Answer]) take() *gathering[Question, Answer] {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.Thrifty {
		g.letOthersJoin()
	}
	for len(g.waiting) > 0 && time.Now().Before(g.waiting[0].due) {
		due := g.waiting[0].due
		g.mu.Unlock()
		time.Sleep(time.Until(due))
		g.mu.Lock()
	}
	if len(g.waiting) == 0 {
		g.lanes--
		return nil
	}
	next := g.waiting[0]
	g.waiting = g.waiting[1:]
	return next
}

// letOthersJoin yields, with the lock released, for as long as that brings questions that are needed.
func (g *Gatherer[Question, Answer]) letOthersJoin() {
	asked := 0
	for range maxYields {
		if len(g.waiting) != 1 || len(g.waiting[0].questions) == asked || len(g.waiting[0].questions) >= enough {
			return
		}
		asked = len(g.waiting[0].questions)
		g.mu.Unlock()
		runtime.Gosched()
		g.mu.Lock()
	}
}

// failWaiting keeps a backlog from growing behind a store that does not answer. The newest
// gathering stays, since the failure may have been just one dead connection.
func (g *Gatherer[Question, Answer]) failWaiting(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for ; len(g.waiting) > 1; g.waiting = g.waiting[1:] {
		g.waiting[0].err = err
		close(g.waiting[0].done)
	}
}
