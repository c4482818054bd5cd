package cell

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
)

var dateAndTime = regexp.MustCompile(`^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?(?:[T ]+(\d\d?:\d\d)(:\d\d(?:\.\d+)?)? ?([AP]M)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$`)

// Time reads a time. Without an offset it is on the shop's clock, and without a time of day
// it is the day's first moment.
func (l *Locale) Time(cell string) (time.Time, error) {
	errNotTime := errors.New("is not a time; write it year first, as in 2027-03-01 10:00")
	match := dateAndTime.FindStringSubmatch(yearFirst(cell))
	if match == nil {
		return time.Time{}, errNotTime
	}
	date, minutes, seconds, half, offset := strings.Join(match[1:4], "-"), match[4], match[5], match[6], match[7]
	layout := "2006-1-2 15:04:05"
	if half != "" {
		layout = "2006-1-2 3:04:05PM"
	}
	text := date + " " + cmp.Or(minutes, "0:00") + cmp.Or(seconds, ":00") + half
	wall, err := time.Parse(layout, text)
	if err != nil {
		return time.Time{}, errNotTime
	}
	if minutes == "" {
		return l.firstMoment(wall), nil
	}
	if offset == "" {
		found := l.onShopClock(wall)
		if len(found) != 1 {
			return time.Time{}, errors.New("is skipped or repeated when the shop's clocks change; add an offset, such as +01:00")
		}
		return found[0], nil
	}
	offset = strings.NewReplacer("UTC", "Z", ":", "").Replace(offset)
	if len(offset) == len("+09") {
		offset += "00"
	}
	t, err := time.Parse(layout+"Z0700", text+offset)
	if err != nil {
		return time.Time{}, errNotTime
	}
	return asStored(t), nil
}

// IsBareDate reports whether a cell is a date without a time of day.
func IsBareDate(cell string) bool {
	match := dateAndTime.FindStringSubmatch(yearFirst(cell))
	return match != nil && match[4] == ""
}

// firstMoment returns when the shop's clock first shows a midnight, or jumps past it.
func (l *Locale) firstMoment(midnight time.Time) time.Time {
	if found := l.onShopClock(midnight); len(found) > 0 {
		return found[0]
	}
	_, jump := midnight.AddDate(0, 0, -1).In(l.Zone).ZoneBounds()
	return asStored(jump)
}

// onShopClock returns the instants at which the shop's clock shows the wall time, in order.
func (l *Locale) onShopClock(wall time.Time) []time.Time {
	var found []time.Time
	for _, nearby := range []time.Time{wall.AddDate(0, 0, -1), wall.AddDate(0, 0, 1)} {
		_, offset := nearby.In(l.Zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if _, inForce := t.In(l.Zone).Zone(); inForce == offset {
			found = append(found, asStored(t))
		}
	}
	return slices.Compact(found)
}

// asStored returns a time as the API would give it back, so that the two compare equal.
func asStored(t time.Time) time.Time { return t.Truncate(time.Millisecond).UTC() }

// OfTime shows an instant on the shop's clock, with its offset.
func (l *Locale) OfTime(at time.Time) string {
	t := at.In(l.Zone)
	if _, offset := t.Zone(); offset%60 != 0 || t.Year() > 9999 { // RFC 3339 cannot spell these.
		t = t.UTC()
	}
	return t.Format(time.RFC3339Nano)
}
