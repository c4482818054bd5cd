package shop

import "time"

const secondsPerDay = 86_400

// An Instant is a time in Unix milliseconds, which Lua can compare exactly.
type Instant int64

// Never is after any time that can be sent, and can still be written as one.
const Never Instant = 253_402_300_799_999

// InstantOf drops what is finer than a millisecond.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMilli()) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMilli(int64(i)).UTC() }

// PlusSeconds returns a later instant.
func (i Instant) PlusSeconds(seconds int64) Instant { return i + Instant(seconds*1000) }

// MarshalText writes RFC 3339.
func (i Instant) MarshalText() ([]byte, error) { return i.Time().MarshalText() }

// UnmarshalText reads RFC 3339.
func (i *Instant) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.RFC3339, string(text))
	*i = InstantOf(t)
	return err
}

// A Day is a business day, counted from 1970-01-01 and named for the local date it starts on.
type Day int32

// LastDay is 9999-12-31.
const LastDay Day = 2_932_896

// DayOf returns the day named by a midnight in UTC.
func DayOf(date time.Time) Day { return Day(date.Unix() / secondsPerDay) }

// Date returns the day's name as a midnight in UTC.
func (d Day) Date() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Day) String() string { return d.Date().Format(time.DateOnly) }

// MarshalText writes YYYY-MM-DD.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads YYYY-MM-DD.
func (d *Day) UnmarshalText(text []byte) error {
	date, err := time.Parse(time.DateOnly, string(text))
	*d = DayOf(date)
	return err
}
