package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// zipSignature begins every .xlsx file.
const zipSignature = "PK\x03\x04"

const (
	shortDateFormat = 14 // A built-in one, which the options below decide.
	dateCode        = "yyyy-mm-dd"
	timeCode        = "hh:mm:ss"
)

// literals are the parts of a number format that are no placeholders.
var literals = regexp.MustCompile(`"[^"]*"|\[[^]]*]|\\.`)

// readWorkbook returns one sheet of an .xlsx file as CSV, with each cell as a spreadsheet shows it.
func readWorkbook(packed []byte, name string) (Text, error) {
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{
		UnzipSizeLimit: maxFileBytes, UnzipXMLSizeLimit: maxFileBytes, ShortDatePattern: dateCode, LongDatePattern: dateCode, LongTimePattern: timeCode,
	})
	if err != nil {
		return "", fmt.Errorf("the file must be saved as CSV, or as .xlsx of at most %d MiB unpacked: %w", maxFileBytes>>20, err)
	}
	defer book.Close()
	if name, err = pickSheet(book, name); err != nil {
		return "", err
	}
	putYearsFirst(book)
	rows, err := book.Rows(name)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return "", err
		}
		size := text.Len() // One shared string can fill any number of cells.
		for _, cell := range cells {
			size += len(cell)
		}
		if size > maxFileBytes {
			return "", errTooLarge
		}
		_ = writer.Write(cells) // A builder takes all.
	}
	if writer.Flush(); rows.Error() != nil {
		return "", rows.Error()
	}
	return textOf(text.String())
}

// pickSheet returns the named sheet, or else the only one that can be seen and has something in it.
func pickSheet(book *excelize.File, name string) (string, error) {
	names := book.GetSheetList()
	if name != "" {
		if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
			return names[i], nil
		}
		return "", fmt.Errorf("--sheet %q is not one of the file's sheets, %.60q", name, names)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		rows, err := book.Rows(name)
		if err != nil { // It is a chart.
			return true
		}
		defer rows.Close()
		return !visible || !rows.Next()
	})
	switch len(names) {
	case 0:
		return "", errors.New("the file has no sheet with anything in it; it must be saved as CSV or .xlsx")
	case 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("the file has the sheets %.60q; pick one with --sheet", names)
	}
}

// putYearsFirst respells the formats of dates. A cell knows its day, even if it shows that as 03/04/27.
func putYearsFirst(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil && *id > shortDateFormat && *id <= shortDateFormat+3 {
			*id = shortDateFormat
		}
	}
	if book.Styles.NumFmts == nil {
		return
	}
	for _, format := range book.Styles.NumFmts.NumFmt {
		code := strings.ToLower(literals.ReplaceAllString(format.FormatCode, ""))
		if !strings.Contains(code, "d") || !strings.Contains(code, "m") {
			continue
		}
		if format.FormatCode, format.FormatCode16 = dateCode, ""; strings.Contains(code, "h") {
			format.FormatCode += " " + timeCode
		}
	}
}
