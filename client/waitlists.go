package client

import (
	"context"
	"iter"
)

// A Waitlist is where the orders for some items wait.
type Waitlist struct {
	Meta `json:"-"`

	Name    string `json:"name"`
	Waiting int64  `json:"waiting"`
	Turns   int64  `json:"turns"` // Given so far.
	// Draw is nil if it has had none, and in a list.
	Draw *Draw `json:"draw"`
}

// A Draw orders those who joined a waitlist before its sale. Its bytes are in lower-case hex.
type Draw struct {
	Commitment string `json:"commitment"`    // The SHA-256 of the seed.
	Seed       string `json:"seed,omitzero"` // Empty until the draw has closed.
	Entries    int64  `json:"entries"`       // So far, or at the close.
}

// A DrawQuery picks one of a waitlist's draws. Its zero value picks the latest.
type DrawQuery struct {
	Commitment string
}

func (q DrawQuery) filters() filters { return filters{"commitment": q.Commitment} }

// A DrawnEntry stands for an order that was waiting when a draw closed.
type DrawnEntry struct {
	Entry string `json:"entry"`
}

// Waitlists yields those that have waiting orders or a draw, by name.
func (s *ShopClient) Waitlists(ctx context.Context) iter.Seq2[*Waitlist, error] {
	return paged[Waitlist](ctx, s.client, s.path("waitlists"), nil, 0)
}

// Waitlist reads a waitlist, with one of its draws. An unknown name or commitment is [ErrNotFound].
func (s *ShopClient) Waitlist(ctx context.Context, name string, draw DrawQuery) (*Waitlist, error) {
	return fetch[Waitlist](ctx, s.client, get(s.path("waitlists", name), draw.filters().query()))
}

// Entries yields those of a draw, in the drawn order. While it is open, the error is [ErrWrongStatus].
func (s *ShopClient) Entries(ctx context.Context, waitlist string, draw DrawQuery) iter.Seq2[*DrawnEntry, error] {
	return paged[DrawnEntry](ctx, s.client, s.path("waitlists", waitlist, "entries"), draw.filters(), 0)
}
