package shop

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
)

// Bytes are shown in lower-case hex.
type Bytes string

// MarshalText writes hex.
func (b Bytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, []byte(b)), nil }

// UnmarshalText reads hex.
func (b *Bytes) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	*b = Bytes(decoded)
	return err
}

func (b Bytes) String() string { return hex.EncodeToString([]byte(b)) }

func hashOf(text Bytes) Bytes {
	sum := sha256.Sum256([]byte(text))
	return Bytes(sum[:])
}

// A Draw orders those who join a waitlist before its sale.
type Draw struct {
	Waitlist string `json:"waitlist"`
	// Secret gives the seed and the entries. It is never shown, so that no entry leads back to its customer.
	Secret Bytes `json:"secret"`
	// Starts has the starts to come of the waitlist's items that take early joiners, soonest first. That of
	// an inactive one is Never.
	Starts []Start `json:"starts,omitzero"`
	// ClosesAt is the first of those, or when the last was taken away. It stays as it is once it has come.
	ClosesAt Instant `json:"closes_at"`
	// Past means that the waitlist has had another since.
	Past bool `json:"past,omitzero"`
}

// A Start is when some items go on sale.
type Start struct {
	At    Instant `json:"at"`
	Items int64   `json:"items"`
}

// NewDrawSecret returns one that nobody can guess.
func NewDrawSecret() Bytes { return hashOf(Bytes(NewToken() + NewToken())) }

// Topic returns that under which the draw is kept.
func (d *Draw) Topic() Topic {
	if d.Past {
		return PastDraw(d.Waitlist, d.Commitment())
	}
	return DrawTopic.Of(d.Waitlist)
}

// PastDraw returns the topic of one of a waitlist's earlier draws.
func PastDraw(waitlist string, commitment Bytes) Topic {
	return DrawTopic.Of(Pair(waitlist, commitment.String()))
}

// Seed may be shown once the draw has closed.
func (d *Draw) Seed() Bytes { return hashOf(d.Secret + "seed") }

// Commitment may be shown at any time.
func (d *Draw) Commitment() Bytes { return hashOf(d.Seed()) }

// TakesEntries reports whether an order that joins now is in the draw, which may be nil.
func (d *Draw) TakesEntries(now Instant) bool {
	return d != nil && now < d.ClosesAt
}

// ClosesFor returns when the draw closes if a waiting order is in it, and otherwise zero. The draw may be nil.
func (d *Draw) ClosesFor(wait *Wait) Instant {
	if d == nil || wait.Commitment == "" {
		return 0
	}
	return d.ClosesAt // A waitlist gets no new draw while orders wait in it.
}

// EntryOf returns a waiter's entry, which is the same however often they join.
func (d *Draw) EntryOf(waiter Waiter) Bytes { return hashOf(d.Secret + Bytes(waiter[:]))[:EntryBytes] }

// EntryBytes is the length of an entry.
const EntryBytes = 16

// DrawnRank returns the first bits of the hash by which entries are ordered.
func DrawnRank(seed, entry Bytes) int64 { return rankOf([]byte(hashOf(seed + entry))) }

func rankOf(hash []byte) int64 { return int64(binary.BigEndian.Uint64(hash) >> 12) }

// A Chance is a secret hash of a shop, an item and a customer. It decides their rank in a draw that was
// begun in format 2.
type Chance [16]byte

// RankIn returns the rank that such a draw gives. SHA-1 only mixes: the secrecy is the chance's.
func (c Chance) RankIn(draw int64) int64 {
	sum := sha1.Sum(strconv.AppendInt(c[:], draw, 10))
	return rankOf(sum[:])
}
