package lua

import (
	"github.com/tinylib/msgp/msgp"

	"till/shop"
)

// A reader takes packed values one after another. After an error it returns zeros. The strings
// that it returns share the memory of its input.
type reader struct {
	b   []byte
	err error
}

func newReader(packed string) *reader { return &reader{b: msgp.UnsafeBytes(packed)} }

func (r *reader) advance(rest []byte, err error) {
	r.b = rest
	if err != nil && r.err == nil {
		r.err = unreadable(err)
	}
	if r.err != nil {
		r.b = nil
	}
}

func (r *reader) number() int64 {
	n, rest, err := msgp.ReadInt64Bytes(r.b)
	r.advance(rest, err)
	return n
}

func (r *reader) instant() shop.Instant { return shop.Instant(r.number()) }

func (r *reader) flag() bool {
	set, rest, err := msgp.ReadBoolBytes(r.b)
	r.advance(rest, err)
	return set
}

func (r *reader) text() string {
	text, rest, err := msgp.ReadStringZC(r.b)
	r.advance(rest, err)
	return msgp.UnsafeString(text)
}

func (r *reader) id() (id [16]byte) {
	copy(id[:], r.text())
	return id
}

// array returns the length of a list, whose values follow.
func (r *reader) array() int {
	length, rest, err := msgp.ReadArrayHeaderBytes(r.b)
	r.advance(rest, err)
	return min(int(length), len(r.b))
}
