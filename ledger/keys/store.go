// Package keys stores the keys of shops and of the service, and what has become of them.
package keys

import (
	"embed"

	"till/ledger/pg"
)

//go:embed sql
var files embed.FS

// A Registry does that.
type Registry struct{ pools pg.Pools }

// New returns one.
func New(pools pg.Pools) *Registry { return &Registry{pools} }
