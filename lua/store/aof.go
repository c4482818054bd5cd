package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/rueidis"
)

// ErrRewriteDenied means that Redis does not let till ask for a rewrite of its AOF.
var ErrRewriteDenied = errors.New("the Redis refuses BGREWRITEAOF")

// RewriteAOF starts a rewrite on every node that has an AOF. One that is under way does not count,
// since it copies the data as it was when it began.
func (s *Store) RewriteAOF(ctx context.Context) error {
	client := s.client.state.Load().client
	if client == nil {
		return errNotConnected
	}
	var withAOF []rueidis.Client
	for _, node := range client.Nodes() {
		info, err := readInfo(ctx, node, "persistence")
		switch {
		case err != nil:
			return err
		case info["aof_rewrite_in_progress"] == "1":
			return errors.New("a rewrite is under way")
		case info["aof_enabled"] == "1":
			withAOF = append(withAOF, node)
		}
	}
	for _, node := range withAOF {
		err := node.Do(ctx, node.B().Bgrewriteaof().Build()).Error()
		if refusal, refused := rueidis.IsRedisErr(err); refused && (isDenial(refusal) || strings.Contains(err.Error(), "unknown command")) {
			return fmt.Errorf("%w: %w", ErrRewriteDenied, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}
