package webhook

import (
	"testing"
	"time"
)

func TestRetriesGrowFromASecondToMinutesWithJitter(t *testing.T) {
	for failures, middle := range map[int]time.Duration{
		1: time.Second, 2: 2 * time.Second, 9: 256 * time.Second, 10: 5 * time.Minute, 1_000_000: 5 * time.Minute,
	} {
		seen := map[time.Duration]bool{}
		for range 100 {
			delay := retryDelay(failures)
			if seen[delay] = true; delay < middle*3/4 || delay > middle*5/4 {
				t.Fatalf("after %d failures: %s, want %s give or take a quarter", failures, delay, middle)
			}
		}
		if len(seen) < 50 {
			t.Errorf("after %d failures: only %d different delays in 100", failures, len(seen))
		}
	}
}
