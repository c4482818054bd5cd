package store

import (
	"encoding/binary"

	"github.com/tinylib/msgp/msgp"

	"till/shop/post"
)

// A writer packs values one after another. Plans are packed by hand, since a crowd of different carts
// has one for each order.
type writer struct{ b []byte }

func (w *writer) text(s string) *writer { w.b = msgp.AppendString(w.b, s); return w }

func (w *writer) bytes(b []byte) *writer { w.b = msgp.AppendStringFromBytes(w.b, b); return w }

func (w *writer) number(n int64) *writer { w.b = msgp.AppendInt64(w.b, n); return w }

func (w *writer) flag(set bool) *writer { w.b = msgp.AppendBool(w.b, set); return w }

// limit writes false for no bound.
func (w *writer) limit(n int64) *writer {
	if n == post.None || n == -post.None {
		return w.flag(false)
	}
	return w.number(n)
}

// list begins one whose values follow.
func (w *writer) list(length int) *writer {
	w.b = msgp.AppendArrayHeader(w.b, uint32(length))
	return w
}

func (w *writer) texts(texts []string) {
	w.list(len(texts))
	for _, text := range texts {
		w.text(text)
	}
}

// nested writes a string that holds whatever is written meanwhile, for Lua to open later or never.
func (w *writer) nested(write func()) {
	const str32 = 0xdb
	w.b = append(w.b, str32, 0, 0, 0, 0)
	start := len(w.b)
	write()
	binary.BigEndian.PutUint32(w.b[start-4:], uint32(len(w.b)-start))
}

// A table is a map of at most 15 fields, which are counted as they are written.
type table struct {
	w     *writer
	start int
}

func (w *writer) table() table {
	const emptyMap = 0x80
	w.b = append(w.b, emptyMap)
	return table{w, len(w.b) - 1}
}

// field names the next value.
func (t table) field(name string) *writer {
	t.w.b[t.start]++
	return t.w.text(name)
}

// numberIfSet and flagIfSet leave out a zero, which Lua would take for true.
func (t table) numberIfSet(name string, n int64) {
	if n != 0 {
		t.field(name).number(n)
	}
}

func (t table) flagIfSet(name string, set bool) {
	if set {
		t.field(name).flag(true)
	}
}

func (w *writer) String() string { return msgp.UnsafeString(w.b) }

// A list is values that are counted as they are written.
type list struct {
	writer
	length uint32
}

// begin empties it.
func (l *list) begin() {
	const array32 = 0xdd
	l.b, l.length = append(l.b[:0], array32, 0, 0, 0, 0), 0
}

func (l *list) next() *writer { l.length++; return &l.writer }

func (l *list) packed() string {
	binary.BigEndian.PutUint32(l.b[1:], l.length)
	return l.String()
}
