package client

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
)

// RebuildOptions say what a rebuild may give up, and who follows it.
type RebuildOptions struct {
	// AcceptRedisLoss gives up the orders that an unreachable Redis may hold.
	AcceptRedisLoss bool `json:"accept_redis_loss,omitzero"`
	// AcceptLedgerLoss resumes a halted shop from the ledger as it is.
	AcceptLedgerLoss bool `json:"accept_ledger_loss,omitzero"`
	// AcceptNewLedger takes the shop in Redis from another database, which the server's replaces.
	AcceptNewLedger bool `json:"accept_new_ledger,omitzero"`
	// Progress, if set, is called as the rebuild goes on.
	Progress func(RebuildProgress) `json:"-"`
}

// RebuildProgress is how far a rebuild has come.
type RebuildProgress struct {
	Step   string `json:"step"`
	Loaded int    `json:"loaded"` // Records so far.
}

// Rebuild loads the shop into Redis anew, from the ledger. It is sent once, and the server carries
// on if the call is cut off.
func (s *ShopClient) Rebuild(ctx context.Context, options RebuildOptions) (*Shop, error) {
	plan := postOnce(s.path("rebuild"), options)
	plan.slow = true
	var last rebuildLine
	err := s.client.run(ctx, plan, streamReader(func(answer io.Reader) (err error) {
		last, err = readRebuild(answer, options.Progress)
		return err
	}))
	if last.Problem != nil {
		return nil, &UnknownOutcomeError{Err: last.Problem} // It failed at some step, not before the first.
	}
	return last.Shop, err
}

type rebuildLine struct {
	RebuildProgress
	Shop    *Shop    `json:"shop"`
	Problem *Problem `json:"problem"`
}

// readRebuild returns the last line, which has a shop or a problem.
func readRebuild(answer io.Reader, progress func(RebuildProgress)) (rebuildLine, error) {
	lines := bufio.NewScanner(answer)
	for lines.Scan() {
		var line rebuildLine
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			return rebuildLine{}, fmt.Errorf("the answer cannot be read: %w", err)
		}
		if line.Shop != nil || line.Problem != nil {
			return line, nil //nolint:nilerr // The line carries the problem.
		}
		if progress != nil {
			progress(line.RebuildProgress)
		}
	}
	return rebuildLine{}, fmt.Errorf("lost the server during the rebuild: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}

// An Orphan is an event that Redis decided and that never joined the ledger.
type Orphan struct {
	Epoch      int64      `json:"epoch"`
	Durability Durability `json:"durability"`
	Event
}

// Orphans yields the shop's orphans, in the order they were found.
func (s *ShopClient) Orphans(ctx context.Context) iter.Seq2[*Orphan, error] {
	return paged[Orphan](ctx, s.client, s.path("orphans"), nil, 0)
}
