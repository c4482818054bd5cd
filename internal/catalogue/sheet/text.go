// Package sheet finds the table in a file that a spreadsheet saved, and gathers what there is to
// say about its rows.
package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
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

var errTooLarge = fmt.Errorf("the file is over %d MiB; split it", maxFileBytes>>20)

// Read reads a file of text, or a sheet of a workbook. A byte-order mark overrules the encoding.
func Read(file io.Reader, encoding, sheet string) (Text, error) {
	charset, err := htmlindex.Get(cmp.Or(codePages[strings.ToLower(encoding)], encoding))
	if err != nil {
		return "", fmt.Errorf("unknown encoding %q; some known ones are utf-8, cp949, shift_jis, gbk and windows-1252", encoding)
	}
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(content) > maxFileBytes:
		return "", errTooLarge
	case bytes.HasPrefix(content, []byte(zipSignature)):
		return readWorkbook(content, sheet)
	case sheet != "":
		return "", errors.New("--sheet goes only with an .xlsx file")
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), content)
	if err != nil {
		return "", err
	}
	return textOf(string(decoded))
}

func textOf(decoded string) (Text, error) {
	if strings.TrimSpace(decoded) == "" {
		return "", errors.New("the file is empty")
	}
	return Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decoded)), nil
}

// unpadded drops the spaces around quoted cells, with which people line their columns up.
func unpadded(text string, separator rune) string {
	if !strings.Contains(text, `" `) && !strings.Contains(text, ` "`) {
		return text
	}
	// It matches every cell in turn, so that it never starts inside a quoted one.
	cells := regexp.MustCompile(fmt.Sprintf(` *("(?:[^"]|"")*") *([%c\n]|$)|([^%[1]c\n]*[%[1]c\n]?)`, separator))
	return cells.ReplaceAllString(text, "$1$2$3")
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
