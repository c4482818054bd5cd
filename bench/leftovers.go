package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"till/bench/internal/rig"
)

const deleteTimeout = time.Minute

// leaveShops deletes the shops that a run opened on a running service if it was asked to, even after
// an interruption, and names those that stay. Books that differ are kept, to be looked into.
func leaveShops(ctx context.Context, v *rig.Service, test Test, runErr error, out io.Writer) error {
	if len(v.Opened) == 0 {
		return nil
	}
	ids := strings.Join(v.Opened, ", ")
	switch {
	case !test.Delete:
		fmt.Fprintf(out, "Left on the service: %s. `till delete shop` removes a shop; with --delete, a run removes its own.\n", ids)
		return nil
	case errors.Is(runErr, errBooksDiffer):
		fmt.Fprintf(out, "Not deleted, because the books differ: %s. `till delete shop` removes a shop.\n", ids)
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deleteTimeout)
	defer cancel()
	var failures error
	for _, id := range v.Opened {
		if err := v.Client.Shop(id).Delete(ctx); err != nil {
			failures = errors.Join(failures, fmt.Errorf("delete the shop %s: %w", id, err))
		} else {
			fmt.Fprintf(out, "Deleted the shop %s.\n", id)
		}
	}
	return failures
}
