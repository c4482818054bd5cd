package engine

import (
	"context"
	"sync/atomic"
	"time"

	"till/internal/backend"
	"till/shop"
)

// answerHoldsFor outlasts the gap between two answers to a roll call.
const answerHoldsFor = 3 * time.Second

// The notes of a roll call. Each is a random token, so that a new one shows without any clock.
const questionNote, answerNote = "question", "answer"

// A rollCall tells a server that has lost a store whether other servers have too. It asks on the
// board of the other store, and any server that still reaches the first one answers there. While all
// is well, nothing is written.
type rollCall struct {
	up    *atomic.Bool                // Whether the store answered the last sweep.
	reach func(context.Context) error // Asks it now.
	board backend.Board

	lastQuestion string
	lastAnswer   *string // Nil until this server has looked, since it lost the store.
	answeredAt   atomic.Pointer[time.Time]
}

// lostAlone reports whether this server lacks the store while another reaches it.
func (r *rollCall) lostAlone() bool {
	at := r.answeredAt.Load()
	return !r.up.Load() && at != nil && time.Since(*at) < answerHoldsFor
}

// takeTurn ignores errors: with no board there is no answer, and the next turn tries again.
func (r *rollCall) takeTurn(ctx context.Context) {
	if r.up.Load() {
		r.lastAnswer = nil
		r.answeredAt.Store(nil)
		r.answer(ctx)
	} else {
		r.ask(ctx)
	}
}

func (r *rollCall) ask(ctx context.Context) {
	note, err := r.board.Note(ctx, answerNote)
	if err != nil {
		return
	}
	answered := r.lastAnswer != nil && note != *r.lastAnswer && note != ""
	r.lastAnswer = &note
	_ = r.board.LeaveNote(ctx, questionNote, shop.NewToken())
	if answered && r.reach(ctx) != nil { // Otherwise the store is back, and another server saw that first.
		r.answeredAt.Store(new(time.Now()))
	}
}

func (r *rollCall) answer(ctx context.Context) {
	note, err := r.board.Note(ctx, questionNote)
	if err != nil || note == r.lastQuestion {
		return
	}
	r.lastQuestion = note
	if note != "" && r.reach(ctx) == nil { // The last sweep may be from before the store was lost to all.
		_ = r.board.LeaveNote(ctx, answerNote, shop.NewToken())
	}
}
