package gather

import (
	"context"
	"sync"
	"time"
)

// Most is how many questions go together, and so how many one call should bring.
const Most = 512

// timeout counts from a gathering's first question, so no backlog grows behind a store that does not answer.
const timeout = 15 * time.Second

// A Gatherer lets concurrent questions share a call.
type Gatherer[Question, Answer any] struct {
	lanes     *Lanes
	answerAll func(context.Context, []Question) ([]Answer, error)

	mu   sync.Mutex
	open *gathering[Question, Answer] // The one that new questions join, or nil.
}

type gathering[Question, Answer any] struct {
	questions []Question
	answers   []Answer
	err       error
	done      chan struct{}
}

// New is given a function that returns an answer for each question, and the lanes for its calls.
func New[Question, Answer any](lanes *Lanes, answerAll func(context.Context, []Question) ([]Answer, error)) *Gatherer[Question, Answer] {
	return &Gatherer[Question, Answer]{lanes: lanes, answerAll: answerAll}
}

// Ask returns the answers to some questions, which are put after the call began.
func (g *Gatherer[Question, Answer]) Ask(ctx context.Context, questions ...Question) ([]Answer, error) {
	joined, first := g.join(questions)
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

func (g *Gatherer[Question, Answer]) join(questions []Question) (joined *gathering[Question, Answer], first int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == nil || len(g.open.questions)+len(questions) > Most {
		g.open = &gathering[Question, Answer]{done: make(chan struct{})}
		go g.answer(g.open)
	}
	first = len(g.open.questions)
	g.open.questions = append(g.open.questions, questions...)
	return g.open, first
}

func (g *Gatherer[Question, Answer]) answer(next *gathering[Question, Answer]) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	g.lanes.Run(func(func()) (carried int) {
		defer close(next.done)
		g.close(next)
		next.answers, next.err = g.answerAll(ctx, next.questions)
		return len(next.questions)
	})
}

// close lets no more questions join.
func (g *Gatherer[Question, Answer]) close(next *gathering[Question, Answer]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == next {
		g.open = nil
	}
}
