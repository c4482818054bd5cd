package catalogue

import (
	"strconv"
	"time"

	"till/internal/catalogue/cell"
	"till/shop"
)

// cells reads and writes one kind of value.
type cells[T any] struct {
	parse  func(*cell.Locale, string) (T, error)
	format func(*cell.Locale, T) string
	remark func(*cell.Locale, string) string // Optional.
}

var (
	idCells   = everywhere(cell.ID, cell.OfText)
	nameCells = everywhere(cell.Name, cell.OfText)
	flagCells = everywhere(cell.Flag, strconv.FormatBool)
	timeCells = cells[time.Time]{parse: (*cell.Locale).Time, format: (*cell.Locale).OfTime}
	endCells  = cells[time.Time]{timeCells.parse, timeCells.format, remarkOnEnd}
	keepCells = cellsWithin(0, shop.MaxKeepSeconds)
)

// everywhere returns a kind that is spelt alike in every locale.
func everywhere[T any](parse func(string) (T, error), format func(T) string) cells[T] {
	return cells[T]{
		parse:  func(_ *cell.Locale, text string) (T, error) { return parse(text) },
		format: func(_ *cell.Locale, value T) string { return format(value) },
	}
}

func remarkOnEnd(_ *cell.Locale, text string) string {
	if cell.IsBareDate(text) {
		return "A date alone in ends_at ends the sale before that day starts; to include the day, give the next one"
	}
	return ""
}

func countCells(least int64) cells[int64] { return cellsWithin(least, shop.MaxStock) }

func cellsWithin(least, most int64) cells[int64] {
	return cells[int64]{
		parse:  func(l *cell.Locale, text string) (int64, error) { return l.Count(text, least, most) },
		format: ofNumber,
	}
}

func moneyCells(least int64) cells[int64] {
	return cells[int64]{
		parse:  func(l *cell.Locale, text string) (int64, error) { return l.Money(text, least, shop.MaxAmount) },
		format: ofNumber,
		remark: func(l *cell.Locale, text string) string {
			if l.LooksLikeMainUnits(text) {
				return "An amount that ends in .0 is read in the smallest unit; if it is in the main unit, pass --decimals"
			}
			return ""
		},
	}
}

func ofNumber(_ *cell.Locale, n int64) string { return cell.OfNumber(n) }

func nullable[T any](kind cells[T]) cells[*T] {
	return cells[*T]{
		parse: func(l *cell.Locale, text string) (*T, error) {
			value, err := kind.parse(l, text)
			return &value, err
		},
		format: func(l *cell.Locale, value *T) string {
			if value == nil {
				return ""
			}
			return kind.format(l, *value)
		},
		remark: kind.remark,
	}
}
