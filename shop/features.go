package shop

import "slices"

// A NewerError names something that a later release has stored, and that this one cannot safely
// pass over. Nothing is damaged, so nothing may be sealed, fenced or rebuilt because of it.
type NewerError string

func (e NewerError) Error() string {
	return "the shop uses " + string(e) + ", which this server does not know; upgrade it"
}

// Features lists what this release understands beyond format 2 itself.
//
// A reader skips a field that it does not know. So a release that adds one which must not be
// skipped gives it a name here, and puts that name among the needs of each shop that uses it.
func Features() []string { return []string{} }

// CheckNeeds fails with a NewerError if a shop or an entry needs a feature that this release lacks.
func CheckNeeds(needs []string) error {
	for _, feature := range needs {
		if !slices.Contains(Features(), feature) {
			return NewerError("the feature " + feature)
		}
	}
	return nil
}
