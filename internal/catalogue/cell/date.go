package cell

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	weekday    = `^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.?,? )?`
	dayOfMonth = `(?P<day>\d\d?)(?:ST|ND|RD|TH)?`
	monthName  = `(?P<month>[A-Z]{3,9})`
	between    = `[-/., ]+`
	yearAndEnd = `(?P<year>\d{4})\.?,?(?P<rest>[T ].*)?$`
)

var (
	namedDates = []*regexp.Regexp{
		regexp.MustCompile(weekday + dayOfMonth + between + monthName + between + yearAndEnd),
		regexp.MustCompile(weekday + monthName + between + dayOfMonth + between + yearAndEnd),
	}
	yearLast = regexp.MustCompile(weekday + `(\d\d?)[-/.] ?(\d\d?)[-/.] ?` + yearAndEnd)
)

// yearFirst respells a date that can be only one day, such as 24 Dec 2027 or 24.12.2027. It leaves
// 01/02/2027, which is another day in London than in New York.
func yearFirst(cell string) string {
	text := strings.ToUpper(plain(cell))
	for _, pattern := range namedDates {
		match := pattern.FindStringSubmatch(text)
		for month := time.January; match != nil && month <= time.December; month++ {
			if part := func(name string) string { return match[pattern.SubexpIndex(name)] }; strings.HasPrefix(strings.ToUpper(month.String()), part("month")) {
				return part("year") + "-" + strconv.Itoa(int(month)) + "-" + part("day") + part("rest")
			}
		}
	}
	if match := yearLast.FindStringSubmatch(text); match != nil {
		first, _ := strconv.Atoi(match[1])
		second, _ := strconv.Atoi(match[2])
		if month, day := min(first, second), max(first, second); day > int(time.December) || day == month {
			return match[3] + "-" + strconv.Itoa(month) + "-" + strconv.Itoa(day) + match[4]
		}
	}
	return text
}
