package cell

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Spreadsheets round a number of twelve digits or more to a short exponent form.
const leastRounded = 1e11

var (
	bareDigits = regexp.MustCompile(`^\d*$`)
	// Groups may be of two digits, as in 1,00,000.
	groupedDigits  = regexp.MustCompile(`^[1-9]\d{0,2}(?:[,. '’]\d{2,3})*([,. '’])\d{3}$`)
	exponentNumber = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+?\d\d?$`)
	// One and a half, or fifteen hundred.
	twoReadings = regexp.MustCompile(`^[1-9]\d{0,2}([.,])\d{3}$`)

	// ErrFraction is the error of a count that is a number, but not a whole one.
	ErrFraction = errors.New("is not a whole number")

	errNotNumber   = errors.New("is not a whole number of 0 or more, without a unit")
	errTwoReadings = errors.New(`may have decimals or grouped thousands; say which with --decimal-mark "." or ","`)
)

// A decimal is the digits before and after a number's decimal mark.
type decimal struct{ whole, fraction string }

// Count reads a whole number from least to most. It may have a sign if least is negative.
func (l *Locale) Count(cell string, least, most int64) (int64, error) {
	cell = strings.TrimPrefix(strings.TrimPrefix(plain(cell), textMark), "+")
	sign := int64(1)
	if digits, negative := strings.CutPrefix(strings.Replace(cell, "−", "-", 1), "-"); negative && least < 0 {
		cell, sign = digits, -1
	}
	number, err := l.decimal(cell, l.Doubted)
	if errors.Is(err, errNotNumber) && least < 0 {
		return 0, errors.New("is not a whole number, without a unit")
	} else if err != nil {
		return 0, err
	}
	value, exact := number.scaled(0)
	if !exact {
		return 0, ErrFraction
	}
	return within(sign*value, least, most)
}

func within(value, least, most int64) (int64, error) {
	if value < least || value > most {
		return 0, fmt.Errorf("must be from %d to %d", least, most)
	}
	return value, nil
}

// scaled moves the decimal mark to the right. A number past 64 bits is given as the largest.
func (d decimal) scaled(places int) (value int64, exact bool) {
	fraction := d.fraction + strings.Repeat("0", places)
	value, _ = strconv.ParseInt("0"+d.whole+fraction[:places], 10, 64)
	return value, strings.Trim(fraction[places:], "0") == ""
}

// decimal takes a number without a sign apart.
func (l *Locale) decimal(cell, doubted string) (decimal, error) {
	if exponentNumber.MatchString(cell) {
		return expand(cell)
	}
	if match := twoReadings.FindStringSubmatch(cell); match != nil && match[1] != l.DecimalMark {
		if l.DecimalMark == "" && strings.Contains(doubted, match[1]) {
			return decimal{}, errTwoReadings
		}
		return decimal{whole: strings.Replace(cell, match[1], "", 1)}, nil
	}
	number, decimalMark, groupMark := decimal{whole: cell}, "", ""
	if at := strings.LastIndexAny(cell, ".,"); at >= 0 && strings.IndexByte(cell, cell[at]) == at {
		number, decimalMark = decimal{cell[:at], cell[at+1:]}, cell[at:at+1]
	}
	if match := groupedDigits.FindStringSubmatch(number.whole); match != nil {
		groupMark = match[1]
		number.whole = strings.ReplaceAll(number.whole, groupMark, "")
	}
	if digits := number.whole + number.fraction; digits == "" || !bareDigits.MatchString(digits) {
		return decimal{}, errNotNumber
	}
	if told := l.DecimalMark; told != "" && (groupMark == told || cmp.Or(decimalMark, told) != told) {
		return decimal{}, fmt.Errorf("does not have the decimal mark %q, which --decimal-mark names", told)
	}
	return number, nil
}

func expand(exponentForm string) (decimal, error) {
	value, err := strconv.ParseFloat(strings.Replace(exponentForm, ",", ".", 1), 64)
	if value >= leastRounded {
		return decimal{}, errors.New("may have been rounded by a spreadsheet; write all its digits")
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	return decimal{whole, fraction}, err
}

// OfNumber writes a number.
func OfNumber(n int64) string { return strconv.FormatInt(n, 10) }
