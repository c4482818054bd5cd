package store

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/uuid"
	"github.com/vmihailenco/msgpack/v5"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// Values travel and are stored as MessagePack maps, named by their msgpack tags or else their json
// tags. What a crowd makes millions of goes by position instead, in a third of the bytes.
//
// Times and ids would go by their own marshalers, as the binary type that Redis cannot read.
func init() {
	for _, number := range []any{shop.Instant(0), shop.Day(0)} {
		msgpack.Register(number,
			func(e *msgpack.Encoder, v reflect.Value) error { return e.EncodeInt(v.Int()) },
			func(d *msgpack.Decoder, v reflect.Value) error {
				n, err := d.DecodeInt64()
				v.SetInt(n)
				return err
			})
	}
	msgpack.Register(uuid.UUID{},
		func(e *msgpack.Encoder, v reflect.Value) error {
			id := v.Interface().(uuid.UUID)
			if id == uuid.Nil {
				return e.EncodeString("")
			}
			return e.EncodeString(string(id[:]))
		},
		func(d *msgpack.Decoder, v reflect.Value) error {
			text, err := d.DecodeString()
			copy(v.Bytes(), text)
			return err
		})
	msgpack.Register(shop.Bytes(""),
		func(e *msgpack.Encoder, v reflect.Value) error { return e.EncodeString(v.String()) },
		func(d *msgpack.Decoder, v reflect.Value) error {
			text, err := d.DecodeString()
			v.SetString(text)
			return err
		})
	for _, each := range []any{
		shop.TakenPart{}, shop.Taken{}, shop.Line{}, shop.Claim{}, shop.Choice{}, shop.Wait{},
		shop.Private{}, shop.Order{}, event.Event{}, post.Draft{},
	} {
		msgpack.Register(each, encodeByPosition, decodeByPosition)
	}
}

// encodeByPosition leaves out the zeros at the end, so a field that is added there costs nothing until it is used.
func encodeByPosition(e *msgpack.Encoder, v reflect.Value) error {
	fields := v.NumField()
	for fields > 0 && v.Field(fields-1).IsZero() {
		fields--
	}
	err := e.EncodeArrayLen(fields)
	for i := 0; i < fields && err == nil; i++ {
		switch field := v.Field(i); field.Kind() { // The library would look up the way to encode each.
		case reflect.Int64:
			err = e.EncodeInt(field.Int())
		case reflect.String:
			err = e.EncodeString(field.String())
		case reflect.Bool:
			err = e.EncodeBool(field.Bool())
		default:
			err = e.EncodeValue(field)
		}
	}
	return err
}

func decodeByPosition(d *msgpack.Decoder, v reflect.Value) error {
	fields, err := d.DecodeArrayLen()
	if fields > v.NumField() {
		return shop.NewerError("a field of " + v.Type().Name())
	}
	for i := 0; i < fields && err == nil; i++ {
		err = d.DecodeValue(v.Field(i))
	}
	return err
}

// appendPacked appends a value. Only a type that cannot be packed could make it fail.
func appendPacked(b []byte, value any) []byte {
	buffer, encoder := bytes.NewBuffer(b), msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return buffer.Bytes()
}

// unpackFirst decodes the first of some packed values, and returns those after it.
func unpackFirst(packed string, into any) (rest string, err error) {
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	reader := strings.NewReader(packed)
	decoder.Reset(reader)
	decoder.SetCustomStructTag("json")
	if err := decoder.Decode(into); err != nil {
		return "", unreadable(err)
	}
	return packed[len(packed)-reader.Len():], nil
}

func unpack(packed string, into any) error {
	_, err := unpackFirst(packed, into)
	return err
}

// unreadable marks data as damaged, unless it is only from a later release.
func unreadable(cause error) error {
	if _, newer := errors.AsType[shop.NewerError](cause); newer {
		return cause
	}
	return fmt.Errorf("%w: unreadable data: %w", ErrBroken, cause)
}
