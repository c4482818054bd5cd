// Package sheet finds the table in a file that a spreadsheet saved, and gathers what there is to
// say about its rows.
package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 128 << 20

// codePages has the names that Windows uses and the web's list of encodings lacks.
var codePages = map[string]string{"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}

// A Text is a whole file, decoded.
type Text string

// Read reads a file. A byte-order mark overrules the encoding.
func Read(file io.Reader, encoding string) (Text, error) {
	charset, err := htmlindex.Get(cmp.Or(codePages[strings.ToLower(encoding)], encoding))
	if err != nil {
		return "", fmt.Errorf("unknown encoding %q; some known ones are utf-8, cp949, shift_jis, gbk and windows-1252", encoding)
	}
	decoded, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(charset.NewDecoder())), maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(decoded) > maxFileBytes {
		return "", fmt.Errorf("the file is over %d MiB; split it", maxFileBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	return Text(text), nil
}

// splitRows yields the rows of a text, without their trailing blank cells.
func splitRows(text string, separator rune) iter.Seq2[Row, error] {
	newReader := func(text string, lazyQuotes bool) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, lazyQuotes
		reader.TrimLeadingSpace = separator != '\t'
		return reader
	}
	return func(yield func(Row, error) bool) {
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
			if !yield(Row{Number: number, cells: cells}, err) {
				return
			}
		}
	}
}
