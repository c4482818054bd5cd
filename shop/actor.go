package shop

import "github.com/google/uuid"

// An Actor is the key that asked for something, by its id. It is zero for the clock.
type Actor [16]byte

// Admin stands for the admin key, which has no id.
var Admin = Actor(uuid.Max)

// AppendJSON appends the actor as an event shows it.
func (a Actor) AppendJSON(b []byte) []byte {
	if a == Admin {
		return append(b, `"admin"`...)
	}
	return appendID(b, (*uuid.UUID)(&a))
}

// MarshalJSON is AppendJSON.
func (a Actor) MarshalJSON() ([]byte, error) { return a.AppendJSON(nil), nil }
