package catalogue

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	"till/shop"
)

const (
	startLayout = "20060102t150405z"
	// retentionMargin allows for a request on its way, and for a clock that is a little off.
	retentionMargin = 10 * time.Minute
)

var runIDParts = regexp.MustCompile(`^(\d{8}t\d{6}z)-([0-9a-f]{12})-([0-9a-z]{8})$`)

// A runID names one import of stock. It holds all that resuming needs, so nothing else is stored.
type runID struct {
	started time.Time
	digest  string // Of the shop's id and the rows.
	random  string // Two deliveries may be alike.
}

func newRunID(shopID string, rows []stockRow, now time.Time) runID {
	started, random := now.UTC().Truncate(time.Second), strings.ToLower(rand.Text()[:8])
	return runID{started, digest(shopID, rows, started, random), random}
}

func parseRunID(typed string) (_ runID, ok bool) {
	parts := runIDParts.FindStringSubmatch(strings.ToLower(strings.TrimSpace(typed)))
	if parts == nil {
		return runID{}, false
	}
	started, err := time.Parse(startLayout, parts[1])
	return runID{started, parts[2], parts[3]}, err == nil
}

func (id runID) isOf(shopID string, rows []stockRow) bool {
	return id.digest == digest(shopID, rows, id.started, id.random)
}

// resumeRunID refuses to resume a run where that could apply a row twice.
func resumeRunID(typed, shopID string, rows []stockRow, keyRetention time.Duration) (runID, error) {
	switch id, ok := parseRunID(typed); {
	case !ok:
		return id, fmt.Errorf("--resume: %q is not the id of a run", typed)
	case !id.isOf(shopID, rows):
		return id, fmt.Errorf("--resume: %v is not a run of these rows in this shop; resume with the id as printed, and the file as it was", id)
	case time.Now().After(id.deadline(keyRetention)):
		return id, fmt.Errorf("--resume: the shop may have forgotten which rows %v applied, since its key_retention_hours are nearly or "+
			"wholly over; its stock.adjusted events have the reason \"import %[1]v\"", id)
	default:
		return id, nil
	}
}

// digest covers the rest of the id too: a mistyped id would have other keys, and apply every row again.
func digest(shopID string, rows []stockRow, started time.Time, random string) string {
	hash, number := sha256.New(), nullable(countCells(0)).format
	fmt.Fprintln(hash, shopID, started.Unix(), random)
	for _, row := range rows {
		fmt.Fprintf(hash, "%q %q %q\n", shop.Pair(row.written, row.location), number(nil, row.count), number(nil, row.add))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// deadline is when the shop may start to forget the run's keys.
func (id runID) deadline(keyRetention time.Duration) time.Time {
	return id.started.Add(keyRetention - retentionMargin)
}

func (id runID) String() string {
	return id.started.Format(startLayout) + "-" + id.digest + "-" + id.random
}
