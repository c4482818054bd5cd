package client

import (
	"bytes"
	"encoding/json"
	"reflect"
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
		return nil, unsendable("the request has text that is not UTF-8")
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), nil
}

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

var keyEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quoteKey spells a checked key for a header, where a bare one would lose the spaces and quotes at
// its ends. The result is a JSON string too.
func quoteKey(key string) string { return `"` + keyEscapes.Replace(key) + `"` }
