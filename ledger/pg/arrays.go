package pg

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"till/shop"
)

// appendArgument appends one in the binary form of a type, or returns nil for null.
// pgx would box each element of an array, so the arrays of which a commit has thousands are made here.
func appendArgument(b []byte, types *pgtype.Map, oid uint32, argument any) ([]byte, error) {
	if array, ok := argument.([]int32); ok && oid == pgtype.Int4ArrayOID {
		return appendArray(b, pgtype.Int4OID, array, (*CopyRows).Integer), nil
	} else if array, ok := argument.([]int64); ok && oid == pgtype.Int8ArrayOID {
		return appendArray(b, pgtype.Int8OID, array, (*CopyRows).Bigint), nil
	} else if array, ok := argument.([]string); ok && oid == pgtype.TextArrayOID {
		return appendArray(b, pgtype.TextOID, array, (*CopyRows).notNull), nil
	} else if array, ok := argument.([]time.Time); ok && oid == pgtype.DateArrayOID {
		return appendArray(b, pgtype.DateOID, array, func(r *CopyRows, date time.Time) *CopyRows { return r.Date(shop.DayOf(date)) }), nil
	}
	return types.Encode(oid, pgtype.BinaryFormatCode, argument, b)
}

func appendArray[T any](b []byte, element int32, array []T, field func(*CopyRows, T) *CopyRows) []byte {
	const dimensions, noNulls, firstIndex = 1, 0, 1
	r := &CopyRows{b: b}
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
