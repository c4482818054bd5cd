package catalogue

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Spreadsheets round a number of twelve digits or more to a short exponent form.
const leastRounded = 1e11

var (
	// Digits, bare or in groups (of two, too, as in 1,00,000), then perhaps decimals.
	decimalNumber  = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[,. '’]\d{2,3})*([,. '’])\d{3})(?:([.,])(\d{1,2}|\d{4,}))?$`)
	exponentNumber = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+?\d\d?$`)
	onePoint       = regexp.MustCompile(`^\d+\.\d{3}$`)
	inCents        = regexp.MustCompile(`[.,]\d\d$`)

	errNotWhole = errors.New("is not a whole number of 0 or more, without a unit")
)

// number reads a whole number from least to most.
func (l locale) number(cell string, least, most int64) (int64, error) {
	cell = plain(cell)
	if l.decimalPoint && onePoint.MatchString(cell) {
		return 0, errors.New("may have decimals or grouped digits; write a whole number without the point")
	}
	value, err := numberValue(cell)
	switch {
	case err != nil:
		return 0, err
	case value < float64(least) || value > float64(most):
		return 0, fmt.Errorf("must be from %d to %d", least, most)
	case value != float64(int64(value)):
		return 0, errNotWhole
	}
	return int64(value), nil
}

// money is number, but will not read 4.00 as 4 when 400 is meant.
func (l locale) money(cell string, most int64) (int64, error) {
	if inCents.MatchString(plain(cell)) {
		return 0, errors.New("has decimals; write a whole number of the smallest unit, such as 450 for 4.50")
	}
	return l.number(cell, 0, most)
}

// numberValue is exact for every whole number that till accepts.
func numberValue(cell string) (float64, error) {
	if exponentNumber.MatchString(cell) {
		value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		if value >= leastRounded {
			return 0, errors.New("may have been rounded by a spreadsheet; write all its digits")
		}
		return value, err
	}
	match := decimalNumber.FindStringSubmatch(cell)
	if match == nil {
		return 0, errNotWhole
	}
	whole, groupMark, decimalMark, decimals := match[1], match[2], match[3], match[4]
	if groupMark != "" && groupMark == decimalMark || strings.Trim(decimals, "0") != "" {
		return 0, errNotWhole
	}
	value, err := strconv.ParseUint(strings.ReplaceAll(whole, groupMark, ""), 10, 64)
	if errors.Is(err, strconv.ErrSyntax) { // It mixes group marks, as 1,234.567 does.
		return 0, errNotWhole
	}
	return float64(value), nil
}

// plain turns full-width characters and no-break spaces into ASCII.
func plain(cell string) string { return strings.TrimSpace(norm.NFKC.String(cell)) }

func parseFlag(cell string) (bool, error) {
	switch strings.ToLower(plain(cell)) {
	case "true", "yes", "y", "1":
		return true, nil
	case "false", "no", "n", "0":
		return false, nil
	}
	return false, errors.New("is not true or false")
}
