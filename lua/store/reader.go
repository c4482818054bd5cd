package store

import (
	"cmp"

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
	if r.b = rest; err != nil {
		err = unreadable(err)
	}
	r.fail(err)
}

// fail takes note of an error, if there is one.
func (r *reader) fail(err error) {
	if r.err = cmp.Or(r.err, err); r.err != nil {
		r.b = nil
	}
}

// value reads one of any type.
func (r *reader) value(into any) {
	rest, err := unpackFirst(r.rest(), into)
	r.b = msgp.UnsafeBytes(rest)
	r.fail(err)
}

func (r *reader) number() int64 {
	n, rest, err := msgp.ReadInt64Bytes(r.b)
	r.advance(rest, err)
	return n
}

func (r *reader) instant() shop.Instant { return shop.Instant(r.number()) }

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

// rest returns what is yet to be read.
func (r *reader) rest() string { return msgp.UnsafeString(r.b) }
