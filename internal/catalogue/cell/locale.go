// Package cell reads and writes single values as spreadsheets spell them. An error completes a
// sentence that starts with the cell, and says how to put it right.
package cell

import (
	"errors"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Locale is what it takes to read a cell that could mean two things. It serves one file.
type Locale struct {
	Zone *time.Location
	// Decimals is set if money is in the main unit. So many places make the smallest.
	Decimals *int
	// ShopDecimals is what an error advises for Decimals, if the shop has said.
	ShopDecimals *int
	// DecimalMark is a point or a comma, if the user has said which.
	DecimalMark string
	// Doubted has the marks that are not taken for grouping in a number such as 1.500.
	Doubted string

	currency string // The first sign that an amount had.
}

// plain turns full-width characters and no-break spaces into ASCII.
func plain(cell string) string { return strings.TrimSpace(norm.NFKC.String(cell)) }

// Word returns a cell in the form in which it is compared with a keyword.
func Word(cell string) string { return strings.ToLower(strings.TrimPrefix(plain(cell), textMark)) }

// IsBlank reports whether a cell looks empty.
func IsBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// Flag reads true or false.
func Flag(cell string) (bool, error) {
	switch Word(cell) {
	case "true", "yes", "y", "1", "1.0":
		return true, nil
	case "false", "no", "n", "0", "0.0":
		return false, nil
	}
	return false, errors.New("is not true or false")
}
