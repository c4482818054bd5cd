// Package memory is Redis and the ledger for the simulation. They decide by the Go algorithm of package
// post, and a contract test holds them to the real ones.
//
// They take no locks, since the simulation runs one goroutine at a time.
package memory

import "context"

// A Link takes a call to a store, and brings the answer back. It may run do late, twice or never,
// and may fail although it has run it.
type Link[Store any] func(ctx context.Context, name string, do func(Store) error) error

// Direct returns a link on which nothing goes wrong.
func Direct[Store any](store Store) Link[Store] {
	return func(_ context.Context, _ string, do func(Store) error) error { return do(store) }
}

// ask makes a call that has an answer, which is zero after an error.
func ask[Store, Answer any](ctx context.Context, link Link[Store], name string, do func(Store) (Answer, error)) (none Answer, err error) {
	var answer Answer
	err = link(ctx, name, func(store Store) (err error) {
		answer, err = do(store)
		return err
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

// A Teller is told of each change to a store, in words.
type Teller func(format string, args ...any)

// UnansweredError is the error of a link that has no answer to give.
type UnansweredError string

func (u UnansweredError) Error() string { return string(u) }
