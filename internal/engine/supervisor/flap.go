package supervisor

import "time"

const (
	calmAfter                = 5 * time.Second
	firstPause, longestPause = 500 * time.Millisecond, 30 * time.Second
)

// strikes counts how often in a row Redis has failed a sync shop just after taking it back.
type strikes int

func (s strikes) afterFailure(changedHands time.Time) strikes {
	if time.Since(changedHands) > calmAfter {
		return 0
	}
	return s + 1
}

// pause returns how long the ledger should keep the shop: nothing at first, then ever longer.
func (s strikes) pause(redisAnswers bool) time.Duration {
	if s == 0 && redisAnswers {
		return 0
	}
	return min(firstPause<<min(s, 8), longestPause)
}
