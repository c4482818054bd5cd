package store

import (
	"context"
	"errors"
)

// ErrForeign means that the shop's keys belong to another ledger. Nothing was done.
var ErrForeign = errors.New("the shop in Redis belongs to another database")

const ledgerField = "ledger"

// SetLedger names the database that this server writes to. The Store leaves alone any shop that
// was loaded from another, such as the original of which this one is a copy.
func (s *Store) SetLedger(identity string) { s.identity.Store(identity) }

func (s *Store) ledger() string {
	identity, _ := s.identity.Load().(string)
	return identity
}

// CheckOwner fails with ErrForeign if another ledger has the shop. An anchor that was lost cannot
// say, so then the head of the given epoch is asked.
func (s *Store) CheckOwner(ctx context.Context, anchor Anchor, current Keyspace) error {
	switch anchor.ledger {
	case s.ledger():
		return nil
	case "":
		if err := s.Probe(ctx, current)[0].Err; errors.Is(err, ErrForeign) {
			return err
		}
		return nil
	default:
		return ErrForeign
	}
}

// Claim makes the shop this ledger's. Unless forced, it fails with ErrForeign if another was first.
// It works when Redis is out of memory.
func (s *Store) Claim(ctx context.Context, shopID string, force bool) error {
	how := "if free"
	if force {
		how = "by force"
	}
	message, err := s.run(ctx, claimScript, []string{shopPrefix(shopID) + anchorName}, s.ledger(), how)
	if owner, _ := message.ToString(); err == nil && owner != s.ledger() {
		return ErrForeign
	}
	return err
}
