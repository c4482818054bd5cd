package cell

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// The sign of a cent is not that of a main unit.
	currencySign = regexp.MustCompile(`^[^\P{Sc}¢] ?| ?[^\P{Sc}¢]$`)
	pointZero    = regexp.MustCompile(`\d[.,]0$`)
)

// Money reads an amount, and returns it in the smallest unit.
func (l *Locale) Money(cell string, least, most int64) (int64, error) {
	read := l.smallestUnits
	if l.Decimals != nil {
		read = l.mainUnits
	}
	value, err := read(strings.TrimPrefix(plain(cell), textMark))
	if err != nil {
		return 0, err
	}
	if value, err = within(value, least, most); err != nil {
		return 0, fmt.Errorf("%w in the smallest unit", err)
	}
	return value, nil
}

// smallestUnits will not read 14.00 as 14, since 1400 is probably meant.
func (l *Locale) smallestUnits(cell string) (int64, error) {
	number, err := l.decimal(cell, l.Doubted)
	switch {
	case errors.Is(err, errTwoReadings):
		return 0, fmt.Errorf("%w, and pass --decimals if amounts are in the main unit", err)
	case err != nil && currencySign.MatchString(cell):
		return 0, errors.New("has a currency sign; pass --decimals if amounts are in the main unit, or take the sign off")
	case err != nil:
		return 0, err
	case number.fraction != "" && number.fraction != "0":
		return 0, fmt.Errorf("has decimals; %s, or write whole numbers of the smallest unit", l.adviseDecimals())
	}
	value, _ := number.scaled(0)
	return value, nil
}

func (l *Locale) adviseDecimals() string {
	if l.ShopDecimals == nil {
		return "pass --decimals 2 to read 4.50 as 450"
	}
	return fmt.Sprintf("pass --decimals %d, the shop's currency_decimals, if amounts are in the main unit", *l.ShopDecimals)
}

func (l *Locale) mainUnits(cell string) (int64, error) {
	if sign := strings.TrimSpace(currencySign.FindString(cell)); sign != "" {
		if l.currency != "" && sign != l.currency {
			return 0, fmt.Errorf("is in %s, and an earlier amount is in %s", sign, l.currency)
		}
		l.currency, cell = sign, strings.TrimSpace(strings.Replace(cell, sign, "", 1))
	}
	number, err := l.decimal(cell, ".,")
	if errors.Is(err, errNotNumber) {
		return 0, errors.New("is not an amount of 0 or more, such as 4.50")
	} else if err != nil {
		return 0, err
	}
	value, exact := number.scaled(*l.Decimals)
	if !exact {
		return 0, fmt.Errorf("is finer than the %d places of --decimals", *l.Decimals)
	}
	return value, nil
}

// LooksLikeMainUnits reports whether Money takes an amount such as 1200.0 for the smallest unit.
func (l *Locale) LooksLikeMainUnits(cell string) bool {
	return l.Decimals == nil && pointZero.MatchString(plain(cell))
}

// OfMoney shows an amount to a person, in the main unit if that is known.
func (l *Locale) OfMoney(amount int64) string {
	places := *cmp.Or(l.ShopDecimals, l.Decimals, new(0))
	digits := fmt.Sprintf("%0*d", places+1, amount)
	return strings.TrimSuffix(digits[:len(digits)-places]+"."+digits[len(digits)-places:], ".")
}
