package pg

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// A Flight is the end of a transaction, sent without waiting for answers: a statement that takes locks, a COPY, more
// statements and the COMMIT. Postgres gets through it while a busy server is at other things. No result is read, so
// each statement must fail by itself.
//
// pgx can send a COPY only alone, so this speaks the protocol.
type Flight struct {
	Locking, Statements pgx.Batch
	Rows                *CopyRows
	// Behind, if set, is closed when the flight that holds the locks has ended. The rows are copied meanwhile.
	Behind <-chan struct{}
	// Copied, if set, is called once the rows are in.
	Copied func()
}

// Fly sends a whole transaction, which waits so long for a lock. It leaves every cure to Transact.
func (p *Pool) Fly(ctx context.Context, patience time.Duration, f *Flight) error {
	return p.lend(ctx, func(t Tx) error { return t.fly(ctx, Brief.opening(patience), f) })
}

// Finish ends the transaction with a flight.
func (t Tx) Finish(ctx context.Context, f *Flight) error { return t.fly(ctx, &pgx.Batch{}, f) }

func (t Tx) fly(ctx context.Context, opening *pgx.Batch, f *Flight) (err error) {
	w := messageWriters.Get().(*messageWriter)
	defer messageWriters.Put(w)
	w.messages, w.err = w.messages[:0], nil
	if w.statements(ctx, t, opening.QueuedQueries...); f.Behind == nil {
		w.statements(ctx, t, f.Locking.QueuedQueries...)
	}
	w.statements(ctx, t, &pgx.QueuedQuery{SQL: f.Rows.statement()})
	if w.add(&pgproto3.CopyData{Data: f.Rows.data()}, &pgproto3.CopyDone{}); f.Copied != nil {
		w.add(&pgproto3.Flush{})
	}
	copying := len(w.messages)
	if f.Behind != nil {
		w.statements(ctx, t, f.Locking.QueuedQueries...)
	}
	w.statements(ctx, t, f.Statements.QueuedQueries...)
	w.statements(ctx, t, &pgx.QueuedQuery{SQL: "COMMIT"})
	if w.add(&pgproto3.Sync{}); w.err != nil {
		return w.err
	}
	connection := t.Connection.PgConn()
	if f.Behind == nil {
		err = send(ctx, connection, w.messages)
	} else if err = send(ctx, connection, w.messages[:copying]); err == nil {
		select {
		case <-f.Behind:
			err = send(ctx, connection, w.messages[copying:])
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err == nil {
		err = f.awaitEnd(ctx, connection)
	}
	if err != nil && SQLState(err) == "" { // Answers may still be on their way.
		_ = connection.Conn().Close()
		_ = connection.Close(ctx)
	}
	return err
}

// A messageWriter encodes a flight, and does nothing after an error. pgx would grow a new buffer for each.
type messageWriter struct {
	messages, arguments []byte
	err                 error
}

var messageWriters = sync.Pool{New: func() any { return new(messageWriter) }}

func (w *messageWriter) add(messages ...pgproto3.FrontendMessage) {
	for i := 0; i < len(messages) && w.err == nil; i++ {
		w.messages, w.err = messages[i].Encode(w.messages)
	}
}

func (w *messageWriter) statements(ctx context.Context, t Tx, statements ...*pgx.QueuedQuery) {
	for i := 0; i < len(statements) && w.err == nil; i++ {
		w.err = cmp.Or(w.statement(ctx, t, statements[i]), w.err)
	}
}

func (w *messageWriter) statement(ctx context.Context, t Tx, statement *pgx.QueuedQuery) error {
	described, err := t.describe(ctx, statement.SQL)
	if err != nil {
		return err
	}
	bind := &pgproto3.Bind{
		PreparedStatement: described.Name, ParameterFormatCodes: []int16{pgx.BinaryFormatCode}, Parameters: make([][]byte, len(statement.Arguments)),
	}
	w.arguments = slices.Grow(w.arguments[:0], 1) // Nil would be null.
	for i, argument := range statement.Arguments {
		longer, err := appendArgument(w.arguments, t.Connection.TypeMap(), described.ParamOIDs[i], argument)
		if err != nil {
			return err
		} else if longer != nil {
			bind.Parameters[i], w.arguments = longer[len(w.arguments):], longer
		}
	}
	if described.Name == "" {
		w.add(&pgproto3.Parse{Query: statement.SQL, ParameterOIDs: described.ParamOIDs})
	}
	w.add(bind, &pgproto3.Execute{})
	return nil
}

// unnamed has the descriptions of statements that cannot stay prepared, by their SQL.
var unnamed sync.Map

func (t Tx) describe(ctx context.Context, sql string) (*pgconn.StatementDescription, error) {
	if t.direct {
		return t.Connection.Prepare(ctx, sql, sql)
	}
	if known, ok := unnamed.Load(sql); ok {
		return known.(*pgconn.StatementDescription), nil
	}
	described, err := t.Connection.Prepare(ctx, "", sql)
	if err == nil {
		unnamed.Store(sql, described)
	}
	return described, err
}

func send(ctx context.Context, connection *pgconn.PgConn, messages []byte) error {
	stop := context.AfterFunc(ctx, func() { _ = connection.Conn().Close() })
	_, err := connection.Conn().Write(messages)
	if !stop() {
		return ctx.Err()
	}
	return err
}

// awaitEnd returns the error with which Postgres has passed over the rest of the messages, if it has.
func (f *Flight) awaitEnd(ctx context.Context, connection *pgconn.PgConn) (refusal error) {
	for {
		answer, err := connection.ReceiveMessage(ctx)
		if err != nil {
			return err
		}
		switch answer := answer.(type) {
		case *pgproto3.CommandComplete:
			if f.Copied != nil && bytes.HasPrefix(answer.CommandTag, []byte("COPY")) {
				f.Copied()
			}
		case *pgproto3.ErrorResponse:
			refusal = pgconn.ErrorResponseToPgError(answer)
		case *pgproto3.ReadyForQuery:
			return refusal
		}
	}
}
