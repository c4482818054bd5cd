package server

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"till/shop"
)

var strict = json.RejectUnknownMembers(true)

// decode reads the body as a JSON object, whatever its Content-Type. No body is an empty object.
func (c *call) decode(into any) { c.decodeFrom(c.http.PostBody(), into, strict) }

func (c *call) decodeFrom(body []byte, into any, options ...json.Options) {
	body = bytes.TrimLeft(body, " \t\r\n")
	if len(body) == 0 {
		return
	}
	if c.require(body[0] == '{', "", "the body must be a JSON object"); !c.ok() {
		return
	}
	if err := json.Unmarshal(body, into, options...); err != nil {
		c.invalid = explain(err)
	}
}

func explain(err error) *problem {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, json.ErrUnknownName) {
			return invalid(fieldName(wrong.JSONPointer), "is not a known field")
		}
		return invalid(fieldName(wrong.JSONPointer), "must be "+describe(wrong.GoType))
	}
	malformed, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return invalid("", "the body is not valid JSON")
	}
	p := invalid("", fmt.Sprintf("the body is not valid JSON at byte %d: %v", malformed.ByteOffset, malformed.Err))
	p.Field = fieldName(malformed.JSONPointer)
	return p
}

// fieldName turns /lines/0/sku into lines[0].sku.
func fieldName(pointer jsontext.Pointer) string {
	var name strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil && name.Len() > 0 {
			name.WriteString("[" + token + "]")
		} else {
			name.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(name.String(), ".")
}

func describe(t reflect.Type) string {
	switch {
	case t == nil:
		return "of another type"
	case t == reflect.TypeFor[time.Time]():
		return "an RFC 3339 time, such as 2030-01-31T09:00:00+09:00"
	case t == reflect.TypeFor[shop.TimeOfDay]():
		return "a time of day, such as 02:00 or 02:00:30"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice:
		return "an array"
	case t.Kind() == reflect.Struct:
		return "an object"
	default:
		return "a whole number within its limit"
	}
}
