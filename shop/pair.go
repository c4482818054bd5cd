package shop

import "strings"

// No name has a control character, so the pairs of one first name sort together, right after that name itself.
const (
	withinPair = "\x01"
	// AfterPairs follows a name in a text that sorts after all its pairs, and before any other name.
	AfterPairs = "\x02"
)

// Pair returns one text for two names. With no second name, it is just the first.
func Pair(first, second string) string {
	if second == "" {
		return first
	}
	return first + withinPair + second
}

// Unpair undoes Pair.
func Unpair(pair string) (first, second string) {
	first, second, _ = strings.Cut(pair, withinPair)
	return first, second
}
