package lua

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/uuid"
	"github.com/vmihailenco/msgpack/v5"

	"till/shop"
)

// Values travel and are stored as MessagePack maps, named by their msgpack tags or else their json
// tags. A reader passes over a name that it does not know, and leaves a missing one at zero.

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
			return e.EncodeString(string(id[:]))
		},
		func(d *msgpack.Decoder, v reflect.Value) error {
			text, err := d.DecodeString()
			copy(v.Bytes(), text)
			return err
		})
}

// packInto appends a value to a buffer.
func packInto(buffer *bytes.Buffer, value any) error {
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	return encoder.Encode(value)
}

func pack(value any) (string, error) {
	var buffer bytes.Buffer
	err := packInto(&buffer, value)
	return buffer.String(), err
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

func unreadable(cause error) error { return fmt.Errorf("%w: unreadable data: %w", ErrBroken, cause) }
