package ledger

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/jackc/pgx/v5"

	"till/shop"
)

// copyRows builds the binary form of COPY. pgx's CopyFrom would box every value, and ask the
// server for the column types again in each transaction.
type copyRows struct {
	b     []byte
	count int
}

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
	r.count++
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

// timestamp writes null for zero, as text and bytes do for nothing.
func (r *copyRows) timestamp(at shop.Instant) *copyRows {
	if at == 0 {
		return r.null()
	}
	return r.bigint((int64(at) - postgresEpoch) * 1000)
}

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

func (r *copyRows) copyTo(ctx context.Context, tx pgx.Tx, target string) error {
	if r.count == 0 {
		return nil
	}
	_, err := tx.Conn().PgConn().CopyFrom(ctx, bytes.NewReader(append(r.b, copyTrailer...)), "COPY "+target+" FROM STDIN BINARY")
	return err
}
