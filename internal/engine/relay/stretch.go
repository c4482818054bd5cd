package relay

import (
	"slices"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
)

// A stretch is entries with consecutive numbers, as many as suit one transaction.
type stretch struct {
	start, end shop.Position // The one before the first, and the last.
	entries    []store.PackedEntry
	bytes      int
	// isShared means that another server has entries here, and may commit them first.
	isShared bool
}

func (s *stretch) events() int64 { return s.end.Seq - s.start.Seq }

func (s *stretch) full() bool {
	return s.bytes >= maxAppendBytes
}

// extend adds those of some entries that come next, and returns the ones after the first gap.
func (s *stretch) extend(from []store.PackedEntry) (rest []store.PackedEntry) {
	for ; len(from) > 0 && !s.full(); from = from[1:] {
		switch entry := from[0]; {
		case entry.Epoch != s.end.Epoch || entry.Entry <= s.end.Entry:
		case entry.Entry == s.end.Entry+1:
			s.entries, s.end, s.bytes = append(s.entries, entry), entry.Position, s.bytes+entry.Size()
		default:
			return from
		}
	}
	return from
}

// extendPreferring takes a page of the outbox, but this server's own copy of an entry where it
// has one, since that has its events already.
func (s *stretch) extendPreferring(outbox, kept []store.PackedEntry) {
	for i := range outbox {
		for len(kept) > 0 && kept[0].Entry < outbox[i].Entry {
			kept = kept[1:]
		}
		if len(kept) > 0 && kept[0].Token == outbox[i].Token {
			outbox[i] = kept[0]
		}
	}
	s.extend(outbox)
}

func (s *stretch) offer() ledger.Offer {
	return ledger.Offer{
		Events: s.events(),
		After: func(committed int64) ([]*event.Entry, error) {
			skipped := min(max(committed-s.start.Entry, 0), int64(len(s.entries)))
			return store.Unpack(s.entries[skipped:])
		},
	}
}

// leadingTo returns the tokens from which the entries lead to the given one. If that one is
// committed, so are they.
func (s *stretch) leadingTo(token string) (tokens []string) {
	for _, entry := range slices.Backward(s.entries) {
		if entry.Token == token {
			tokens, token = append(tokens, token), entry.Previous()
		}
	}
	return tokens
}
