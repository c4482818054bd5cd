package catalogue

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"till/client"
	"till/shop"
)

const (
	maxIDBytes   = 128
	maxNameBytes = 256
)

var errBlank = errors.New("is blank")

// A locale is what it takes to read a cell that could mean two things.
type locale struct {
	zone         *time.Location
	decimalPoint bool // The file separates with commas, so 1.500 may be one and a half.
}

// A column is one field of an item, as a file has it.
type column struct {
	name string
	// parse sets the field from a cell that is not blank. It is nil if the field is read-only.
	parse func(l locale, cell string, item *client.Item) error
	// reset is what a blank cell does. It is nil if the field needs a value.
	reset  func(item *client.Item)
	format func(l locale, item *client.Item) string
}

// itemColumns is in the order of an export.
var itemColumns = []column{
	required("sku", idCells, func(i *client.Item) *string { return &i.SKU }),
	required("name", nameCells, func(i *client.Item) *string { return &i.Name }),
	required("price", priceCells, func(i *client.Item) *int64 { return &i.Price }),
	optional("product", idCells, "", func(i *client.Item) *string { return &i.Product }),
	optional("initial_stock", countCells(0), 0, func(i *client.Item) *int64 { return &i.InitialStock }),
	optional("unlimited", flagCells, false, func(i *client.Item) *bool { return &i.Unlimited }),
	optional("active", nullable(flagCells), new(true), func(i *client.Item) **bool { return &i.Active }),
	optional("limit_per_customer", nullable(countCells(1)), nil, func(i *client.Item) **int64 { return &i.LimitPerCustomer }),
	optional("limit_group", idCells, "", func(i *client.Item) *string { return &i.LimitGroup }),
	optional("starts_at", nullable(timeCells), nil, func(i *client.Item) **time.Time { return &i.StartsAt }),
	optional("ends_at", nullable(timeCells), nil, func(i *client.Item) **time.Time { return &i.EndsAt }),
	optional("restock_to", nullable(countCells(0)), nil, func(i *client.Item) **int64 { return &i.RestockTo }),
	readOnly("available", nullable(countCells(0)), func(i *client.Item) **int64 { return &i.Available }),
	readOnly("held", countCells(0), func(i *client.Item) *int64 { return &i.Held }),
	readOnly("sold", countCells(0), func(i *client.Item) *int64 { return &i.Sold }),
}

func readOnly[T any](name string, kind cells[T], field func(*client.Item) *T) column {
	return column{name: name, format: func(l locale, item *client.Item) string { return kind.format(l, *field(item)) }}
}

func required[T any](name string, kind cells[T], field func(*client.Item) *T) column {
	c := readOnly(name, kind, field)
	c.parse = func(l locale, cell string, item *client.Item) error {
		value, err := kind.parse(l, cell)
		if err == nil {
			*field(item) = value
		}
		return err
	}
	return c
}

func optional[T any](name string, kind cells[T], blank T, field func(*client.Item) *T) column {
	c := required(name, kind, field)
	c.reset = func(item *client.Item) { *field(item) = blank }
	return c
}

// set puts a cell's value in the item.
func (c *column) set(l locale, cell string, item *client.Item) error {
	switch {
	case strings.TrimSpace(cell) != "":
		return c.parse(l, cell, item)
	case c.reset == nil:
		return errBlank
	}
	c.reset(item)
	return nil
}

// cells reads and writes one kind of value.
type cells[T any] struct {
	parse  func(locale, string) (T, error)
	format func(locale, T) string
}

var (
	idCells = cells[string]{
		func(_ locale, cell string) (string, error) { return parseID(cell) },
		func(_ locale, id string) string { return textCell(id) },
	}
	nameCells = cells[string]{
		func(_ locale, cell string) (string, error) { return parseText(cell, maxNameBytes) },
		idCells.format,
	}
	priceCells = cells[int64]{
		func(l locale, cell string) (int64, error) { return l.money(cell, shop.MaxAmount) },
		countCells(0).format,
	}
	flagCells = cells[bool]{
		func(_ locale, cell string) (bool, error) { return parseFlag(cell) },
		func(_ locale, set bool) string { return strconv.FormatBool(set) },
	}
	timeCells = cells[time.Time]{locale.instant, locale.timeCell}
)

func countCells(least int64) cells[int64] {
	return cells[int64]{
		func(l locale, cell string) (int64, error) { return l.number(cell, least, shop.MaxStock) },
		func(_ locale, n int64) string { return numberCell(n) },
	}
}

func numberCell(n int64) string { return strconv.FormatInt(n, 10) }

func nullable[T any](kind cells[T]) cells[*T] {
	return cells[*T]{
		func(l locale, cell string) (*T, error) {
			value, err := kind.parse(l, cell)
			return &value, err
		},
		func(l locale, value *T) string {
			if value == nil {
				return ""
			}
			return kind.format(l, *value)
		},
	}
}
