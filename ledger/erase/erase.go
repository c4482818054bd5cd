// Package erase takes an erased customer or a deleted shop out of the ledger, in steps, which any server
// may take any number of times.
package erase

import (
	"embed"

	"till/ledger/pg"
)

//go:embed sql
var files embed.FS

// An Eraser does that.
type Eraser struct {
	pools  pg.Pools
	tables []string
}

// New is given every table that belongs to shops, in the order in which to empty them.
func New(pools pg.Pools, tables []string) *Eraser { return &Eraser{pools, tables} }
