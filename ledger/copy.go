package ledger

import (
	"bytes"
	"context"
	"encoding/binary"

	"till/shop"
)

// copyRows builds the binary form of COPY. pgx's CopyFrom would box every value, and ask the
// server for the column types again in each transaction.
type copyRows struct{ b []byte }

const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"

	// Postgres counts from 2000-01-01.
	postgresEpochDay = 10_957
	postgresEpoch    = postgresEpochDay * 86_400_000
)

func newCopyRows(rows, bytesEach int) *copyRows {
	return &copyRows{b: append(make([]byte, 0, 32+rows*bytesEach), copyHeader...)}
}

func (r *copyRows) start(columns uint16) *copyRows {
	r.b = binary.BigEndian.AppendUint16(r.b, columns)
	return r
}

func (r *copyRows) word(n int32) *copyRows {
	r.b = binary.BigEndian.AppendUint32(r.b, uint32(n))
	return r
}

func (r *copyRows) null() *copyRows { return r.word(-1) }

func (r *copyRows) integer(n int32) *copyRows { return r.word(4).word(n) }

func (r *copyRows) bigint(n int64) *copyRows { return r.word(8).word(int32(n >> 32)).word(int32(n)) }

func (r *copyRows) date(day shop.Day) *copyRows { return r.integer(int32(day) - postgresEpochDay) }

func (r *copyRows) timestamp(at shop.Instant) *copyRows {
	return r.bigint((int64(at) - postgresEpoch) * 1000)
}

// text writes null for nothing, as bytes does.
func (r *copyRows) text(s string) *copyRows { return appendField(r, s) }

func (r *copyRows) bytes(b []byte) *copyRows { return appendField(r, b) }

func appendField[T string | []byte](r *copyRows, value T) *copyRows {
	if len(value) == 0 {
		return r.null()
	}
	r.word(int32(len(value)))
	r.b = append(r.b, value...)
	return r
}

// copyAndCommit ends the transaction in the same round trip.
func (r *copyRows) copyAndCommit(ctx context.Context, t transaction, target string) error {
	data := bytes.NewReader(append(r.b, copyTrailer...))
	_, err := t.connection.PgConn().CopyFrom(ctx, data, "COPY "+target+" FROM STDIN BINARY; COMMIT")
	return err
}
