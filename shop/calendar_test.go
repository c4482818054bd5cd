package shop

import (
	"testing"
	"time"
)

func TestBusinessDay(t *testing.T) {
	for _, c := range []struct{ why, zone, startsAt, at, want string }{
		{"midnight is the new day", "Asia/Seoul", "00:00", "2030-01-01T15:00:00Z", "2030-01-02"},
		{"a moment before is the old", "Asia/Seoul", "00:00", "2030-01-01T14:59:59.999Z", "2030-01-01"},
		{"the small hours belong to the evening", "Asia/Seoul", "02:00", "2030-01-02T01:59:59+09:00", "2030-01-01"},
		{"seconds count", "UTC", "02:00:30", "2030-01-02T02:00:29Z", "2030-01-01"},
		{"before a start that is skipped", "America/New_York", "02:30", "2030-03-10T01:59:59-05:00", "2030-03-09"},
		{"the jump past it starts the day", "America/New_York", "02:30", "2030-03-10T03:00:00-04:00", "2030-03-10"},
		{"a start that comes twice counts the first time", "America/New_York", "01:30", "2030-11-03T01:30:00-04:00", "2030-11-03"},
		{"and the day stays when the clock goes back", "America/New_York", "01:30", "2030-11-03T01:00:00-05:00", "2030-11-03"},
		{"a clock put back from the start has not reached it", "America/New_York", "02:00", "2030-11-03T01:00:00-05:00", "2030-11-02"},
		{"a midnight that is skipped", "America/Santiago", "00:00", "2024-09-08T01:00:00-03:00", "2024-09-08"},
	} {
		var startsAt TimeOfDay
		at, err := time.Parse(time.RFC3339, c.at)
		if err != nil || startsAt.UnmarshalText([]byte(c.startsAt)) != nil {
			t.Fatalf("%s: bad case", c.why)
		}
		calendar, err := NewCalendar(c.zone, startsAt)
		if got := calendar.Day(at).String(); err != nil || got != c.want {
			t.Errorf("%s: got %s and error %v, want %s", c.why, got, err, c.want)
		}
	}
}

func TestDaysFollowOneAnotherAllYear(t *testing.T) {
	for _, zone := range []string{"Europe/London", "America/Havana", "Australia/Lord_Howe", "Pacific/Chatham", "Africa/Casablanca"} {
		for startsAt := TimeOfDay(0); startsAt < 4*3600; startsAt += 1800 {
			calendar, err := NewCalendar(zone, startsAt)
			if err != nil {
				t.Fatal(err)
			}
			at := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
			for day := calendar.Day(at); at.Year() == 2025; at = at.Add(15 * time.Minute) {
				next := calendar.Day(at)
				if next != day && next != day+1 {
					t.Fatalf("%s, starting at %d s: %s follows %s at %s", zone, startsAt, next, day, at)
				}
				day = next
			}
		}
	}
}

func TestAZoneMustMeanTheSameOnEveryServer(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "posixrules", "../UTC", "Asia//Seoul", "Mars/Olympus", "+09:00"} {
		if _, err := NewCalendar(name, 0); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
