// Package webhooks stores webhooks, and leases them to the servers that deliver.
package webhooks

import (
	"embed"

	"till/ledger/pg"
)

//go:embed sql
var files embed.FS

// A Directory does that.
type Directory struct{ pools pg.Pools }

// New returns one.
func New(pools pg.Pools) *Directory { return &Directory{pools} }
