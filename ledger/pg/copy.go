package pg

import (
	"encoding/binary"

	"till/shop"
)

// CopyRows builds the binary form of COPY. pgx's CopyFrom would box every value, and ask the
// server for the column types again in each transaction.
type CopyRows struct {
	target string
	b      []byte
}

const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"

	// Postgres counts from 2000-01-01.
	postgresEpochDay = 10_957
	postgresEpoch    = postgresEpochDay * 86_400_000
)

// Reset empties the rows, and keeps their memory. The target is a table and its columns.
func (r *CopyRows) Reset(target string) { r.target, r.b = target, append(r.b[:0], copyHeader...) }

// Start begins a row.
func (r *CopyRows) Start(columns uint16) *CopyRows {
	r.b = binary.BigEndian.AppendUint16(r.b, columns)
	return r
}

func (r *CopyRows) word(n int32) *CopyRows {
	r.b = binary.BigEndian.AppendUint32(r.b, uint32(n))
	return r
}

// Null writes a field of any type.
func (r *CopyRows) Null() *CopyRows { return r.word(-1) }

// Integer writes a field of that type.
func (r *CopyRows) Integer(n int32) *CopyRows { return r.word(4).word(n) }

// Bigint writes a field of that type.
func (r *CopyRows) Bigint(n int64) *CopyRows { return r.word(8).word(int32(n >> 32)).word(int32(n)) }

// Date writes a field of that type.
func (r *CopyRows) Date(day shop.Day) *CopyRows { return r.Integer(int32(day) - postgresEpochDay) }

// Timestamp writes a timestamptz.
func (r *CopyRows) Timestamp(at shop.Instant) *CopyRows {
	return r.Bigint((int64(at) - postgresEpoch) * 1000)
}

// Text writes null for nothing, as Bytes does.
func (r *CopyRows) Text(s string) *CopyRows { return appendField(r, s) }

// Bytes writes a field that is in its binary form already.
func (r *CopyRows) Bytes(b []byte) *CopyRows { return appendField(r, b) }

func appendField[T string | []byte](r *CopyRows, value T) *CopyRows {
	if len(value) == 0 {
		return r.Null()
	}
	r.word(int32(len(value)))
	r.b = append(r.b, value...)
	return r
}

func (r *CopyRows) statement() string { return "COPY " + r.target + " FROM STDIN BINARY" }

func (r *CopyRows) data() []byte { return append(r.b, copyTrailer...) }
