package foreign

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// maxTextBytes is far more than any of the programs allows in a name.
const maxTextBytes = 4096

var errBlank = errors.New("is blank")

// A reader has what the formats share. Its methods put a cell's error in the report, and carry on.
type reader struct {
	Export
	format *Format
	each   func(Listing)
}

// lookAhead yields the rows for a first pass, which leaves their faults to the second.
func (r *reader) lookAhead() iter.Seq[sheet.Row] { return r.Table.Rows(&sheet.Report{}) }

// list has a function read each row, and passes on the listings that it makes without an error.
func (r *reader) list(read func(sheet.Row) *Listing) {
	for row := range r.Table.Rows(r.Report) {
		before := r.Report.Failures()
		if listing := read(row); listing != nil && r.Report.Failures() == before {
			listing.Row = row.Number
			r.each(*listing)
		}
	}
}

func (r *reader) check(row sheet.Row, field string, err error) {
	if err != nil {
		r.Report.FailCell(row, field, err)
	}
}

func (r *reader) text(row sheet.Row, field string) string {
	text, err := cell.Text(cell.OneLine(row.Cell(field)), maxTextBytes)
	r.check(row, field, err)
	return text
}

func (r *reader) neededText(row sheet.Row, field string) string {
	if cell.IsBlank(row.Cell(field)) {
		r.check(row, field, errBlank)
	}
	return r.text(row, field)
}

// options returns the values of the row's options, such as a size and a colour.
func (r *reader) options(row sheet.Row) []string {
	values := []string{r.text(row, "option1"), r.text(row, "option2"), r.text(row, "option3")}
	return slices.DeleteFunc(values, cell.IsBlank)
}

func (r *reader) money(row sheet.Row, field string) int64 {
	amount, err := r.Locale.Money(row.Cell(field), 0, shop.MaxAmount)
	r.check(row, field, err)
	return amount
}

func (r *reader) flag(row sheet.Row, field string, ifBlank bool) bool {
	if cell.IsBlank(row.Cell(field)) {
		return ifBlank
	}
	set, err := cell.Flag(row.Cell(field))
	r.check(row, field, err)
	return set
}

// track gives the listing the row's stock. It reports false, and skips the row, if that is a measure.
func (r *reader) track(row sheet.Row, listing *Listing) bool {
	return r.trackFrom("stock", row, listing)
}

func (r *reader) trackFrom(field string, row sheet.Row, listing *Listing) bool {
	stock, err := r.Locale.Count(row.Cell(field), -shop.MaxStock, shop.MaxStock)
	if errors.Is(err, cell.ErrFraction) {
		r.Report.Skip("the stock is not a whole number, and till sells whole units", row.Number, listing.Name)
		return false
	}
	r.check(row, field, err)
	r.setStock(row, listing, stock)
	return true
}

func (r *reader) setStock(row sheet.Row, listing *Listing, stock int64) {
	if stock < 0 {
		r.Report.Note("Negative stock is read as 0", row.Number, "%q has %d", listing.SKU, stock)
	}
	listing.Stock, listing.Unlimited = new(max(stock, 0)), new(false)
}

// word returns a cell that must be blank, or one of some words.
func (r *reader) word(row sheet.Row, field string, words ...string) string {
	word := strings.TrimSuffix(cell.Word(row.Cell(field)), ".0")
	if word != "" && !slices.Contains(words, word) {
		r.check(row, field, fmt.Errorf("is not one of %s; write it as the program does in English", strings.Join(words, ", ")))
	}
	return word
}

// noteUnkept names the cells that say something about selling which the import leaves out.
func (r *reader) noteUnkept() {
	ignored := r.Table.Ignored()
	var places []int
	for place, heading := range r.Table.Headings() {
		if r.format.unkept.MatchString(sheet.Key(heading)) && slices.Contains(ignored, strings.TrimSpace(heading)) {
			places = append(places, place)
		}
	}
	if places == nil {
		return
	}
	for row := range r.lookAhead() {
		for _, place := range places {
			if place >= len(row.Cells()) || cell.IsBlank(row.Cells()[place]) {
				continue
			}
			heading, text := strings.TrimSpace(r.Table.Headings()[place]), row.Cells()[place]
			isUsual := strings.HasPrefix(sheet.Key(heading), "included") // In a market.
			if set, err := cell.Flag(text); err != nil || set != isUsual {
				r.Report.Note(fmt.Sprintf("till has no place for the column %.60q", heading), row.Number, "%.40q", text)
			}
		}
	}
}

func (r *reader) noteBackorders(row sheet.Row, listing *Listing) {
	r.Report.Note("till takes no backorders, so these stop selling when their stock is gone", row.Number, "%q", listing.SKU)
}

// sku returns the row's SKU, or makes one from its ids.
func (r *reader) sku(row sheet.Row, ids ...string) string {
	if cell.IsBlank(row.Cell("sku")) {
		made := r.madeID(ids...)
		r.Report.Note("A missing SKU is made from the row's own ids", row.Number, "%q", made)
		return made
	}
	sku, err := cell.ID(row.Cell("sku"))
	r.check(row, "sku", err)
	return sku
}

func withoutDefaultTitle(options []string) []string {
	return slices.DeleteFunc(options, func(value string) bool { return cell.Word(value) == "default title" })
}

func (r *reader) madeID(ids ...string) string {
	return fitID(r.format.Name + ":" + strings.Join(ids, ":"))
}

// fitID shortens an id that is too long, and keeps it apart from others that start alike.
func fitID(id string) string {
	if len(id) <= cell.MaxIDBytes {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	digest := fmt.Sprintf("~%x", sum[:6])
	return cut(id, cell.MaxIDBytes-len(digest)) + digest
}

// name joins a title and options. If that is too long the title gives way, since the options are
// what tells items apart.
func (r *reader) name(row sheet.Row, title string, options []string) string {
	var ending string
	if len(options) > 0 {
		ending = " " + strings.Join(options, " / ")
	}
	if len(title+ending) > cell.MaxNameBytes {
		ending = "…" + cut(ending, cell.MaxNameBytes/2)
		title = cut(title, cell.MaxNameBytes-len(ending))
		r.Report.Note("A name that is too long is shortened", row.Number, "%.40q", title)
	}
	return title + ending
}

func cut(text string, maxBytes int) string {
	return strings.TrimRight(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), " ")
}
