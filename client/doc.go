// Package client calls till from Go. It needs only the standard library.
//
// Make one [Client] for a service, and share it between goroutines. [Client.Shop] leads to
// everything inside a shop. The types mirror the HTTP API field for field, and gain fields as it
// does, so name the fields in a literal. A field that is left out takes the server's default.
//
// # Retries
//
// A call is repeated, with backoff and on the next server, after a 503 or a lost connection, until
// it has an answer or its context ends. That is safe: a call that would do harm twice goes under an
// idempotency key, which the client makes if it is given none. The few calls that have no key and
// are unsafe to repeat say so, and are sent once. A refusal is never repeated.
//
// # Errors
//
// A write ends in one of three ways:
//
//   - No error: it took effect, once.
//   - An [*UnknownOutcomeError]: it may have. Make the same call again, under the error's key.
//     Once an attempt may have worked, only a success ends the doubt, and no refusal does.
//   - Any other error: it did not. A refusal is a [*Problem], which [errors.Is] matches with its
//     [Code], such as [ErrSoldOut].
//
// # Batches
//
// Concurrent calls of [ShopClient.PlaceOrder] share requests. No timer is involved: orders are put
// together only while they would otherwise wait for the requests before them.
package client
