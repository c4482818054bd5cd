package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// allAbsent stands for every field in --absent.
const allAbsent = "all"

// remarks are the columns that people add to any file.
var remarks = Headings("note, notes, comment, comments, remark, remarks")

// Headings returns a pattern for the keys of some headings, which are separated by commas. A * is any text.
func Headings(list string) *regexp.Regexp {
	var patterns []string
	for heading := range strings.SplitSeq(list, ",") {
		pieces := strings.Split(heading, "*")
		for i := range pieces {
			pieces[i] = regexp.QuoteMeta(Key(pieces[i]))
		}
		patterns = append(patterns, strings.Join(pieces, ".*"))
	}
	return regexp.MustCompile("^(?:" + strings.Join(patterns, "|") + ")$")
}

// Unknown returns the headings that the layout neither reads nor knows to be harmless.
func (t *Table) Unknown(layout Layout) []string {
	return slices.DeleteFunc(t.Ignored(), func(heading string) bool {
		return layout.Known.MatchString(Key(heading)) || remarks.MatchString(Key(heading))
	})
}

// CheckUnknown refuses a table in which an unknown heading may stand for a deciding field that it seems to lack,
// unless the user has said that the field is absent.
func (t *Table) CheckUnknown(layout Layout, absent []string) error {
	var excused, lacking []string
	for _, typed := range absent {
		if Key(typed) == allAbsent {
			return nil
		}
		field, err := layout.field("--absent", typed)
		if err != nil {
			return err
		}
		excused = append(excused, field)
	}
	for _, field := range layout.Deciding {
		if !t.Has(field) && !slices.Contains(excused, field) {
			lacking = append(lacking, field)
		}
	}
	const shown = 40
	if unknown := t.Unknown(layout); len(unknown) > 0 && lacking != nil {
		return fmt.Errorf("row %d has the headings %.60q, which till does not know, and no column for %s. If one of them is such a column, "+
			"pass --column FIELD=HEADING; if none is, pass --absent with those fields, or --absent all",
			t.header.Number, unknown[:min(shown, len(unknown))], strings.Join(lacking, ","))
	}
	return nil
}
