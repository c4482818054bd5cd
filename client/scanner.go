package client

import (
	"bytes"
	"encoding/json"
	"slices"
	"unicode/utf8"
)

// A scanner reads the plain values of JSON that has no spaces, and leaves the others to
// encoding/json. Once it has failed, nothing that it returns counts.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) fail() { s.rest, s.failed = nil, true }

// take reports whether the text is next, and passes it if so.
func (s *scanner) take(text string) bool {
	if len(s.rest) < len(text) || string(s.rest[:len(text)]) != text {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

func (s *scanner) expect(text string) {
	if !s.take(text) {
		s.fail()
	}
}

// members yields the name of each member of an object, for the caller to read its value.
func (s *scanner) members(yield func(name []byte) bool) {
	s.expect("{")
	for more := true; more; more = s.take(",") {
		name, plain := s.plainString()
		if !plain || !s.take(":") || !yield(name) {
			s.fail()
		}
	}
	s.expect("}")
}

// elements yields before each element of an array, for the caller to read it.
func (s *scanner) elements(yield func() bool) {
	if s.take("[]") {
		return
	}
	s.expect("[")
	for more := !s.failed; more; more = s.take(",") {
		if !yield() {
			s.fail()
		}
	}
	s.expect("]")
}

// plainString takes a string if one is next and stands for its own bytes.
func (s *scanner) plainString() ([]byte, bool) {
	if len(s.rest) == 0 || s.rest[0] != '"' {
		return nil, false
	}
	var bits byte
	for i, c := range s.rest[1:] {
		if c == '"' {
			text := s.rest[1 : 1+i]
			if bits >= utf8.RuneSelf && !utf8.Valid(text) {
				break
			}
			s.rest = s.rest[i+2:]
			return text, true
		}
		if bits |= c; c < ' ' || c == '\\' {
			break
		}
	}
	return nil, false
}

func (s *scanner) string() string {
	if text, plain := s.plainString(); plain || s.take("null") {
		return string(text)
	}
	return decodeNext[string](s)
}

func (s *scanner) number() int64 {
	const mostDigits = 18 // Any such number fits.
	var n int64
	digits := 0
	for ; digits < len(s.rest) && '0' <= s.rest[digits] && s.rest[digits] <= '9'; digits++ {
		n = 10*n + int64(s.rest[digits]-'0')
	}
	if digits == 0 || digits > mostDigits || digits > 1 && s.rest[0] == '0' {
		return decodeNext[int64](s)
	}
	s.rest = s.rest[digits:]
	return n
}

func (s *scanner) boolean() bool {
	if s.take("true") {
		return true
	}
	s.expect("false")
	return false
}

// value takes all up to the end of a value, and checks none of it.
func (s *scanner) value() []byte {
	depth, quoted := 0, false
	for i := 0; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}' || c == ']'):
			text := s.rest[:i]
			s.rest = s.rest[i:]
			return text
		case c == '}' || c == ']':
			depth--
		}
	}
	s.fail()
	return nil
}

// other has encoding/json read one member into a struct, so a field that the caller does not name
// is slower to read, and never lost.
func (s *scanner) other(name []byte, into any) {
	if !s.take("null") && json.Unmarshal(slices.Concat([]byte(`{"`), name, []byte(`":`), s.value(), []byte(`}`)), into) != nil {
		s.fail()
	}
}

func decodeNext[T any](s *scanner) (value T) {
	if json.Unmarshal(s.value(), &value) != nil {
		s.fail()
	}
	return value
}

// A memo reads a string or an object, and decodes it only if it differs from the last.
type memo[T any] struct {
	text  []byte
	value T
}

func (m *memo[T]) read(s *scanner) (value T) {
	if len(m.text) > 0 && bytes.HasPrefix(s.rest, m.text) {
		s.rest = s.rest[len(m.text):]
		return m.value
	}
	if s.take("null") {
		return value
	}
	before := s.rest
	m.value = decodeNext[T](s)
	m.text = before[:len(before)-len(s.rest)]
	return m.value
}
