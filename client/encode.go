package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// encode refuses invalid UTF-8. encoding/json would replace it, and so make two customers one.
func encode(body any) ([]byte, error) {
	switch body := body.(type) {
	case nil:
		return nil, nil
	case json.RawMessage:
		return body, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // It could take a body past the limit.
	if err := encoder.Encode(body); err != nil {
		return nil, err
	}
	mayBeAltered := bytes.Contains(text.Bytes(), []byte(`\ufffd`)) || bytes.ContainsRune(text.Bytes(), utf8.RuneError)
	if mayBeAltered && !allUTF8(reflect.ValueOf(body)) {
		return nil, errNotUTF8()
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), nil
}

func errNotUTF8() error { return unsendable("the request has text that is not UTF-8") }

// allUTF8 looks at every string in a value that has been encoded, and so has no cycle.
func allUTF8(value reflect.Value) bool {
	valid := true
	switch value.Kind() {
	case reflect.String:
		valid = utf8.ValidString(value.String())
	case reflect.Pointer, reflect.Interface:
		valid = allUTF8(value.Elem())
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				valid = valid && allUTF8(member)
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for key, element := range value.Seq2() {
			valid = valid && allUTF8(key) && allUTF8(element)
		}
	}
	return valid
}

func checkKey(key string) error {
	if !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		return unsendable("the idempotency key must be UTF-8 without control characters")
	}
	return nil
}

// quoteKey spells a checked key for a header, where a bare one would lose the spaces and quotes at
// its ends.
func quoteKey(key string) string { return string(appendQuoted(nil, key)) }

// A writer builds JSON. Each value comes with the text that leads up to it.
type writer struct {
	text    []byte
	notUTF8 bool
}

func (w *writer) raw(text string) { w.text = append(w.text, text...) }

func (w *writer) number(lead string, n int64) {
	w.text = strconv.AppendInt(append(w.text, lead...), n, 10)
}

func (w *writer) string(lead, text string) {
	w.notUTF8 = w.notUTF8 || !utf8.ValidString(text)
	w.text = appendQuoted(append(w.text, lead...), text)
}

func appendQuoted(b []byte, text string) []byte {
	b = append(b, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c < ' ':
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
