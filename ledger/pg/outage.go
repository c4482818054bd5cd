package pg

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

var (
	// A failed connection, a lack of resources, a start or a stop, and a read-only transaction.
	passingStates = []string{"08", "53", "57", "25006"}
	passingErrors = []error{
		ErrReadOnly, io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn,
		pgconn.ErrReadOnlyConnection, pgconn.ErrStandbyConnection,
	}
)

// IsOutage reports whether Postgres failed for a reason that may pass by itself.
func IsOutage(err error) bool {
	if state := SQLState(err); state != "" {
		return slices.ContainsFunc(passingStates, func(passing string) bool { return strings.HasPrefix(state, passing) })
	}
	_, network := errors.AsType[net.Error](err)
	return network || slices.ContainsFunc(passingErrors, func(passing error) bool { return errors.Is(err, passing) })
}

// oneLineError flattens pgx's report of every address that it tried.
type oneLineError struct{ cause error }

func (o oneLineError) Error() string { return strings.Join(strings.Fields(o.cause.Error()), " ") }

func (o oneLineError) Unwrap() error { return o.cause }
