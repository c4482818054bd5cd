package store

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/redis/rueidis"

	"till/shop"
)

// ErrSealed is the ErrBroken of an epoch that some server has begun to recover.
var ErrSealed = fmt.Errorf("%w: sealed", ErrBroken)

// A Head is where an epoch stands in Redis. lib/head.lua describes its fields.
type Head struct {
	shop.Head
	Rolling, closing          bool
	TrimmedEntry, OutboxBytes int64
	NextExpiry, NextLook      shop.Instant // Zero for never.
	TrimmedSeq                int64
	ledger                    string
	shop                      int32
	format                    int
	edition                   string
	open, hasNotes            bool
}

// IsFull reports whether the outbox takes no more, given what the ledger has and how many events it may lack.
func (h Head) IsFull(committedSeq, outboxCap int64) bool {
	return h.Seq-max(committedSeq, h.TrimmedSeq) >= outboxCap || h.OutboxBytes >= maxOutboxBytes
}

// HoldsDue reports whether a hold has run out.
func (h Head) HoldsDue(now shop.Instant) bool { return isDue(h.NextExpiry, now) }

// WaitlistsDue reports whether a waitlist needs a look.
func (h Head) WaitlistsDue(now shop.Instant) bool { return isDue(h.NextLook, now) }

func isDue(at, now shop.Instant) bool { return at != 0 && at <= now }

// storedHead is a Head as JSON, where times and days are plain numbers.
type storedHead struct {
	Format  int    `json:"format"`
	State   string `json:"state"`
	Ledger  string `json:"ledger"`
	Shop    int32  `json:"shop"`
	Loaded  int    `json:"loaded"`
	Edition string `json:"edition"`
	shop.Position
	Clock        int64 `json:"clock"`
	Day          int32 `json:"day"`
	Rolling      bool  `json:"rolling"`
	Period       int64 `json:"period"`
	PeriodStart  int64 `json:"period_start"`
	PeriodSeq    int64 `json:"period_seq"`
	Notes        int   `json:"notes,omitzero"`
	Closing      bool  `json:"closing,omitzero"`
	NextExpiry   int64 `json:"next_expiry,omitzero"`
	NextLook     int64 `json:"next_look,omitzero"`
	LastErasure  int64 `json:"last_erasure,omitzero"`
	TrimmedEntry int64 `json:"trimmed_entry"`
	TrimmedSeq   int64 `json:"trimmed_seq,omitzero"`
	Bytes        int64 `json:"bytes"`
	TrimmedBytes int64 `json:"trimmed_bytes"`
}

func (s *Store) encodeHead(space Keyspace, h shop.Head, state string) (string, error) {
	encoded, err := json.Marshal(storedHead{
		Format: format, State: state, Ledger: s.ledger(), Shop: space.Shop.Number, Edition: shop.NewToken(),
		Position: h.Position, Clock: int64(h.Clock), Day: int32(h.Day),
		Period: h.Period, PeriodStart: int64(h.PeriodStart), PeriodSeq: h.PeriodSeq, LastErasure: h.LastErasure,
	})
	return string(encoded), err
}

func decodeHead(text string) (Head, error) {
	var h storedHead
	if err := json.Unmarshal([]byte(text), &h); err != nil {
		return Head{}, fmt.Errorf("%w: its head is lost or unreadable", ErrBroken)
	}
	return Head{
		Head: shop.Head{
			Position: h.Position, Clock: shop.Instant(h.Clock), Day: shop.Day(h.Day),
			Period: h.Period, PeriodStart: shop.Instant(h.PeriodStart), PeriodSeq: h.PeriodSeq,
			LastErasure: h.LastErasure,
		},
		Rolling: h.Rolling, TrimmedEntry: h.TrimmedEntry, TrimmedSeq: h.TrimmedSeq,
		OutboxBytes: h.Bytes - h.TrimmedBytes,
		NextExpiry:  shop.Instant(h.NextExpiry), NextLook: shop.Instant(h.NextLook), closing: h.Closing,
		ledger: h.Ledger, shop: h.Shop, open: h.State == "open", format: h.Format, edition: h.Edition, hasNotes: h.Notes > 0,
	}, nil
}

// openHead decodes the answer to a GET of the head, and fails unless the epoch can decide.
func (s *Store) openHead(space Keyspace, result rueidis.RedisResult) (Head, error) {
	text, err := result.ToString()
	if err != nil && !rueidis.IsRedisNil(err) {
		return Head{}, classify(err)
	}
	return s.decodeOpenHead(space, text)
}

func (s *Store) decodeOpenHead(space Keyspace, text string) (Head, error) {
	head, err := decodeHead(text)
	if err != nil {
		return head, err
	}
	switch {
	case head.ledger != "" && head.ledger != s.ledger():
		return head, ErrForeign
	case head.format != format:
		return head, fmt.Errorf("%w: an earlier release made it", ErrBroken)
	case head.ledger != s.ledger() || space.Shop.Number != 0 && head.shop != space.Shop.Number:
		return head, ErrForeign
	case !head.open:
		return head, ErrSealed
	default:
		return head, nil
	}
}

// A Probe is one epoch's head, or the reason that it cannot decide.
type Probe struct {
	Head Head
	Err  error
}

// Probe reads many heads in one round trip.
func (s *Store) Probe(ctx context.Context, spaces ...Keyspace) []Probe {
	commands := make(rueidis.Commands, len(spaces))
	for i, space := range spaces {
		commands[i] = s.client.B().Get().Key(space.keys[headKey]).Build()
	}
	probes := make([]Probe, len(spaces))
	for i, result := range s.client.DoMulti(ctx, commands...) {
		probes[i].Head, probes[i].Err = s.openHead(spaces[i], result)
	}
	return probes
}

// readWithHead runs a script that returns the head and a packed value, or nothing if a key is lost.
func (s *Store) readWithHead(ctx context.Context, script *rueidis.Lua, space Keyspace, args ...string) (Head, string, error) {
	message, err := s.run(ctx, script, space.keys, args...)
	if err != nil {
		return Head{}, "", err
	}
	reply, err := message.AsStrSlice()
	if err != nil {
		return Head{}, "", err
	}
	if len(reply) == 0 {
		return Head{}, "", fmt.Errorf("%w: short of a key", ErrBroken)
	}
	head, err := s.decodeOpenHead(space, reply[0])
	return head, reply[1], err
}
