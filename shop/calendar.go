package shop

import (
	"errors"
	"regexp"
	"sync"
	"time"
	_ "time/tzdata" // A server without zone files must still agree with the others.
)

// A Calendar says which business day an instant falls in.
type Calendar struct {
	zone     *time.Location
	startsAt int64
}

var (
	// Zone folders also hold files such as "localtime", which mean something else on each machine.
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[\w+-]+)*$`)
	zones    sync.Map
)

// NewCalendar returns the calendar whose days start at the given local time.
func NewCalendar(timeZone string, dayStartsAt TimeOfDay) (Calendar, error) {
	if zone, ok := zones.Load(timeZone); ok {
		return Calendar{zone.(*time.Location), int64(dayStartsAt)}, nil
	}
	if !zoneName.MatchString(timeZone) || timeZone == "Local" {
		return Calendar{}, errors.New("not the name of a time zone")
	}
	zone, err := time.LoadLocation(timeZone)
	if err != nil {
		return Calendar{}, err
	}
	zones.Store(timeZone, zone)
	return Calendar{zone, int64(dayStartsAt)}, nil
}

// Day returns the business day at t. A day starts the first time that the wall clock shows its
// starting time or jumps past it, and does not start again when the clock is put back.
func (c Calendar) Day(t time.Time) Day {
	day := c.wallDay(t)
	if changed, _ := t.In(c.zone).ZoneBounds(); !changed.IsZero() {
		day = max(day, c.wallDay(changed.Add(-time.Second)))
	}
	return day
}

func (c Calendar) wallDay(t time.Time) Day {
	_, offset := t.In(c.zone).Zone()
	return Day((t.Unix() + int64(offset) - c.startsAt) / secondsPerDay)
}

// A TimeOfDay is a wall-clock time, in seconds since midnight.
type TimeOfDay int32

// MarshalText writes HH:MM, with seconds if there are any.
func (t TimeOfDay) MarshalText() ([]byte, error) {
	layout := time.TimeOnly
	if t%60 == 0 {
		layout = "15:04"
	}
	return time.Unix(int64(t), 0).UTC().AppendFormat(nil, layout), nil
}

var timeOfDay = regexp.MustCompile(`^\d\d:\d\d(:\d\d)?$`)

// UnmarshalText reads HH:MM or HH:MM:SS.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	if !timeOfDay.Match(text) {
		return errors.New("not a time of day")
	}
	parsed, err := time.Parse(time.TimeOnly[:len(text)], string(text))
	*t = TimeOfDay(parsed.Hour()*3600 + parsed.Minute()*60 + parsed.Second())
	return err
}
