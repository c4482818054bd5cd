package upgrade

import (
	"bytes"
	"cmp"

	"github.com/tinylib/msgp/msgp"
	"github.com/vmihailenco/msgpack/v5"

	"till/shop"
)

// A reader takes MessagePack values one after another. After an error it returns zeros.
type reader struct {
	b   []byte
	err error
}

func newReader(packed string) *reader { return &reader{b: []byte(packed)} }

func (r *reader) fail(err error) {
	if r.err = cmp.Or(r.err, err); r.err != nil {
		r.b = nil
	}
}

func read[T any](r *reader, next func([]byte) (T, []byte, error)) T {
	value, rest, err := next(r.b)
	r.b = rest
	r.fail(err)
	return value
}

func (r *reader) number() int64 { return read(r, msgp.ReadInt64Bytes) }

func (r *reader) instant() shop.Instant { return shop.Instant(r.number()) }

func (r *reader) text() string { return read(r, msgp.ReadStringBytes) }

func (r *reader) flag() bool { return read(r, msgp.ReadBoolBytes) }

func (r *reader) id() (id [16]byte) {
	copy(id[:], r.text())
	return id
}

// array returns the length of a list, whose values follow.
func (r *reader) array() int { return min(int(read(r, msgp.ReadArrayHeaderBytes)), len(r.b)) }

// optional reads a number, or false for none.
func (r *reader) optional() *int64 {
	if msgp.NextType(r.b) == msgp.BoolType {
		r.flag()
		return nil
	}
	return new(r.number())
}

// value reads a map into a struct, by its msgpack tags or else its json tags.
func (r *reader) value(into any) {
	rest := bytes.NewReader(r.b)
	decoder := msgpack.NewDecoder(rest)
	decoder.SetCustomStructTag("json")
	err := decoder.Decode(into)
	r.b = r.b[len(r.b)-rest.Len():]
	r.fail(err)
}

// nested reads values that are packed within a string.
func (r *reader) nested(packed string, read func(*reader)) {
	inner := newReader(packed)
	read(inner)
	r.fail(inner.err)
}

func listOf[T any](r *reader, readOne func() T) []T {
	list := make([]T, r.array())
	for i := range list {
		list[i] = readOne()
	}
	return list
}
