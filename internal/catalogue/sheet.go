package catalogue

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes   = 128 << 20
	maxTitleRows   = 50
	maxHeaderBytes = 1 << 20 // The title rows and the header.
)

// A Sheet is a table of items, as a spreadsheet saved it.
type Sheet struct {
	text      string
	separator rune
	header    row
	columns   []*column // One for each cell of the header: nil if the import does not read it.
}

// A row is numbered as a spreadsheet would show it.
type row struct {
	number int
	cells  []string
}

// ReadSheet reads a file and finds its header. A byte-order mark overrules the encoding.
func ReadSheet(file io.Reader, encoding string) (*Sheet, error) {
	charset, err := htmlindex.Get(encoding)
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; some known ones are utf-8, euc-kr, shift_jis, gbk and windows-1252", encoding)
	}
	decoded, err := io.ReadAll(io.LimitReader(transform.NewReader(file, utf.BOMOverride(charset.NewDecoder())), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(decoded) > maxFileBytes {
		return nil, fmt.Errorf("the file is over %d MiB; split it", maxFileBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	for _, separator := range ",;\t|" {
		if header, ok := findHeader(text[:min(len(text), maxHeaderBytes)], separator); ok {
			sheet := &Sheet{text: text, separator: separator, header: header}
			return sheet, sheet.matchColumns()
		}
	}
	return nil, fmt.Errorf("none of the first %d rows is a header with sku and another column, such as name or price; "+
		"the file must be saved as CSV", maxTitleRows)
}

func findHeader(text string, separator rune) (row, bool) {
	for r := range splitRows(text, separator) {
		if r.number > maxTitleRows {
			break
		}
		var hasSKU, hasOther bool
		for _, cell := range r.cells {
			if c := columnNamed(cell); c != nil {
				hasSKU, hasOther = hasSKU || c.name == "sku", hasOther || c.name != "sku"
			}
		}
		if hasSKU && hasOther {
			return r, true
		}
	}
	return row{}, false
}

// columnNamed takes "Initial Stock" and "initial-stock" for initial_stock.
func columnNamed(heading string) *column {
	letters := func(name string) string {
		return strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, name)
	}
	wanted := letters(plain(heading))
	if wanted == "stock" {
		wanted = "initialstock"
	}
	for i := range itemColumns {
		if letters(itemColumns[i].name) == wanted {
			return &itemColumns[i]
		}
	}
	return nil
}

func (s *Sheet) matchColumns() error {
	for _, heading := range s.header.cells {
		c := columnNamed(heading)
		if c != nil && c.parse == nil {
			c = nil
		}
		if c != nil && slices.Contains(s.columns, c) {
			return fmt.Errorf("row %d: two columns stand for %s", s.header.number, c.name)
		}
		s.columns = append(s.columns, c)
	}
	return nil
}

// Ignored returns the headings of the columns that an import does not read.
func (s *Sheet) Ignored() []string {
	var headings []string
	for i, heading := range s.header.cells {
		if heading = strings.TrimSpace(heading); s.columns[i] == nil && heading != "" {
			headings = append(headings, heading)
		}
	}
	return headings
}

// position returns where the named column is, or -1.
func (s *Sheet) position(name string) int {
	return slices.IndexFunc(s.columns, func(c *column) bool { return c != nil && c.name == name })
}

// rows yields the rows below the header that are not blank, as wide as the header.
func (s *Sheet) rows() iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		width := len(s.header.cells)
		for r, err := range splitRows(s.text, s.separator) {
			if r.number <= s.header.number || err == nil && len(r.cells) == 0 {
				continue
			}
			if len(r.cells) > width {
				err = cmp.Or(err, fmt.Errorf("has %d cells and the header has %d; a value with %q in it needs quotes", len(r.cells), width, s.separator))
			}
			r.cells = append(r.cells, make([]string, max(0, width-len(r.cells)))...)
			if !yield(r, err) {
				return
			}
		}
	}
}

// splitRows yields the rows of a text, without their trailing blank cells.
func splitRows(text string, separator rune) iter.Seq2[row, error] {
	newReader := func(text string, lazyQuotes bool) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, lazyQuotes
		reader.TrimLeadingSpace = separator != '\t'
		return reader
	}
	return func(yield func(row, error) bool) {
		reader, number := newReader(text, false), 0
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			source := text[start:reader.InputOffset()]
			emptyLines := len(source) - len(strings.TrimLeft(source, "\n"))
			number += emptyLines + 1
			// 12" pizza is fine. Lazy quotes throughout would let one unclosed quote swallow the file.
			if errors.Is(err, csv.ErrBareQuote) {
				cells, err = newReader(source, true).Read()
			}
			if err != nil {
				err = errors.New(`has a quote that is not closed, or not doubled ("") inside a quoted value`)
			}
			for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
				cells = cells[:len(cells)-1]
			}
			if !yield(row{number, cells}, err) {
				return
			}
		}
	}
}
