package cell

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// textMark goes before text that would not survive a spreadsheet, or an import, as it is.
const textMark = "'"

// The API's limits on text.
const (
	MaxIDBytes   = 128
	MaxNameBytes = 256
)

var (
	// Formulas start with = + - @, or their full-width forms, and error values with #.
	formulaLike = regexp.MustCompile(`^[=+\-@＝＋－＠#]`)
	// With a digit in them: numbers, dates, times and amounts, such as 007, 1E5, MAR1, 9 pm and $5.
	valueLike = regexp.MustCompile(`(?i)^([\pN\pP\pS\pZetz년월일年月日]|[ap]m?|` +
		`jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)+$`)
	// What a spreadsheet leaves of a barcode that it took for a number.
	roundedCode = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)
	lineBreaks  = regexp.MustCompile(` *[\t\n\v\f\r\x{85}][ \t\n\v\f\r\x{85}]*`)
)

// OfText returns the cell that a spreadsheet shows as text, and that Text reads back.
func OfText(text string) string {
	if needsMark(text) {
		return textMark + text
	}
	return text
}

// needsMark looks past marks that are part of the text, so that '007 and 007 get different
// cells, while '70s jacket is left alone.
func needsMark(text string) bool {
	bare := strings.TrimLeft(text, textMark)
	return formulaLike.MatchString(bare) || isValue(bare) || Tidy(bare) != bare || strings.ContainsRune(bare, utf8.RuneError)
}

func isValue(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") ||
		strings.ContainsFunc(text, unicode.IsNumber) && valueLike.MatchString(text)
}

// Tidy removes differences that nobody can see in a spreadsheet.
func Tidy(cell string) string { return norm.NFC.String(strings.TrimSpace(cell)) }

// Text reads a cell of at most maxBytes. Marked text is taken to the letter.
func Text(cell string, maxBytes int) (string, error) {
	text, marked := strings.CutPrefix(strings.TrimLeft(cell, " "), textMark)
	if !marked || !needsMark(text) {
		if text = Tidy(cell); strings.ContainsRune(text, utf8.RuneError) {
			return "", errors.New("has bytes that are not in the file's encoding; name that with --encoding, such as euc-kr or windows-1252")
		}
	}
	if i := strings.IndexFunc(text, unicode.IsControl); i >= 0 {
		character, _ := utf8.DecodeRuneInString(text[i:])
		return "", fmt.Errorf("has a line break or another control character (%q)", character)
	}
	if len(text) > maxBytes {
		return "", fmt.Errorf("is longer than %d bytes", maxBytes)
	}
	return text, nil
}

// ID reads a SKU, a product or a group.
func ID(cell string) (string, error) {
	if roundedCode.MatchString(strings.TrimSpace(cell)) {
		return "", errors.New("is a long number that a spreadsheet has rounded; format the column as text and enter it again")
	}
	return Text(cell, MaxIDBytes)
}

// Name reads an item's name.
func Name(cell string) (string, error) { return Text(OneLine(cell), MaxNameBytes) }

// OneLine puts a space for each tab or line break.
func OneLine(cell string) string { return lineBreaks.ReplaceAllString(cell, " ") }
