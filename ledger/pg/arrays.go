package pg

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"till/shop"
)

// encode returns an argument in the binary form of a type. pgx would box each element of an array, so the
// arrays of which a commit has thousands are made here.
func encode(types *pgtype.Map, oid uint32, argument any) ([]byte, error) {
	if array, ok := argument.([]int32); ok && oid == pgtype.Int4ArrayOID {
		return encodeArray(pgtype.Int4OID, array, (*CopyRows).Integer), nil
	} else if array, ok := argument.([]int64); ok && oid == pgtype.Int8ArrayOID {
		return encodeArray(pgtype.Int8OID, array, (*CopyRows).Bigint), nil
	} else if array, ok := argument.([]string); ok && oid == pgtype.TextArrayOID {
		return encodeArray(pgtype.TextOID, array, (*CopyRows).notNull), nil
	} else if array, ok := argument.([]time.Time); ok && oid == pgtype.DateArrayOID {
		return encodeArray(pgtype.DateOID, array, func(r *CopyRows, date time.Time) *CopyRows { return r.Date(shop.DayOf(date)) }), nil
	}
	return types.Encode(oid, pgtype.BinaryFormatCode, argument, []byte{})
}

func encodeArray[T any](element int32, array []T, field func(*CopyRows, T) *CopyRows) []byte {
	const dimensions, noNulls, firstIndex, usualBytes = 1, 0, 1, 16
	r := &CopyRows{b: make([]byte, 0, 20+usualBytes*len(array))}
	r.word(dimensions).word(noNulls).word(element).word(int32(len(array))).word(firstIndex)
	for _, value := range array {
		field(r, value)
	}
	return r.b
}

func (r *CopyRows) notNull(text string) *CopyRows {
	r.word(int32(len(text)))
	r.b = append(r.b, text...)
	return r
}
