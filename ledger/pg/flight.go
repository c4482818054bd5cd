package pg

import (
	"bytes"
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
	var groups [3][]pgproto3.FrontendMessage
	for i, batch := range [...]*pgx.Batch{opening, &f.Locking, &f.Statements} {
		if groups[i], err = t.messagesOf(ctx, batch); err != nil {
			return err
		}
	}
	begin, locking, statements := groups[0], groups[1], append(append(groups[2], plainly("COMMIT")...), &pgproto3.Sync{})
	copying := append(plainly(f.Rows.statement()), &pgproto3.CopyData{Data: f.Rows.data()}, &pgproto3.CopyDone{})
	if f.Copied != nil {
		copying = append(copying, &pgproto3.Flush{})
	}
	connection := t.Connection.PgConn()
	if f.Behind == nil {
		err = send(ctx, connection, begin, locking, copying, statements)
	} else if err = send(ctx, connection, begin, copying); err == nil {
		select {
		case <-f.Behind:
			err = send(ctx, connection, locking, statements)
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

func plainly(sql string) []pgproto3.FrontendMessage {
	return []pgproto3.FrontendMessage{&pgproto3.Parse{Query: sql}, &pgproto3.Bind{}, &pgproto3.Execute{}}
}

func (t Tx) messagesOf(ctx context.Context, statements *pgx.Batch) (messages []pgproto3.FrontendMessage, err error) {
	for _, statement := range statements.QueuedQueries {
		described, err := t.describe(ctx, statement.SQL)
		if err != nil {
			return nil, err
		}
		bind := &pgproto3.Bind{PreparedStatement: described.Name, ParameterFormatCodes: []int16{pgx.BinaryFormatCode}}
		for i, argument := range statement.Arguments {
			encoded, err := encode(t.Connection.TypeMap(), described.ParamOIDs[i], argument)
			if err != nil {
				return nil, err
			}
			bind.Parameters = append(bind.Parameters, encoded)
		}
		if described.Name == "" {
			messages = append(messages, &pgproto3.Parse{Query: statement.SQL, ParameterOIDs: described.ParamOIDs})
		}
		messages = append(messages, bind, &pgproto3.Execute{})
	}
	return messages, nil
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

func send(ctx context.Context, connection *pgconn.PgConn, groups ...[]pgproto3.FrontendMessage) error {
	for _, message := range slices.Concat(groups...) {
		connection.Frontend().Send(message)
	}
	stop := context.AfterFunc(ctx, func() { _ = connection.Conn().Close() })
	err := connection.Frontend().Flush()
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
