package shop

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// A Want is what an order's choices would take from stock, as text. Orders of a waitlist that have the same
// differ only in rank.
//
// It leaves out a SKU that is the waitlist's name, and its separators are characters that no SKU has.
type Want string

const (
	betweenFields  = "\x02"
	betweenLines   = "\x03"
	betweenChoices = "\x04"
	beforeLocation = "\x05"
)

// Want returns that of an order which has a Wait.
func (o *Order) Want() Want {
	var (
		text     []byte
		waitlist = o.Waitlist()
	)
	for place, choice := range o.Choices() {
		if place > 0 {
			text = append(text, betweenChoices...)
		}
		lines := choice.Lines
		if choice.Barred {
			continue
		} else if len(lines) > 1 {
			lines = slices.SortedFunc(slices.Values(lines), func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
		}
		for i := range lines {
			if i > 0 {
				text = append(text, betweenLines...)
			}
			if lines[i].SKU != waitlist {
				text = append(text, lines[i].SKU...)
			}
			text = strconv.AppendInt(append(text, betweenFields...), lines[i].Quantity, 10)
			for _, part := range lines[i].Parts {
				text = strconv.AppendInt(append(text, betweenFields+part.SKU+betweenFields...), part.Quantity, 10)
			}
		}
		if choice.Location != "" {
			text = append(text, beforeLocation+choice.Location...)
		}
	}
	return Want(text)
}

// Choices undoes Order.Want. A choice that is barred has no lines.
func (w Want) Choices(waitlist string) (choices []Choice) {
	for text := range strings.SplitSeq(string(w), betweenChoices) {
		text, location, _ := strings.Cut(text, beforeLocation)
		choice := Choice{Barred: text == "", Location: location}
		for text := range strings.SplitSeq(text, betweenLines) {
			var line Line
			for pair := range slices.Chunk(strings.Split(text, betweenFields), 2) {
				quantity, _ := strconv.ParseInt(pair[len(pair)-1], 10, 64)
				if line.SKU == "" {
					line.SKU, line.Quantity = cmp.Or(pair[0], waitlist), quantity
				} else {
					line.Parts = append(line.Parts, TakenPart{SKU: pair[0], Quantity: quantity})
				}
			}
			if !choice.Barred {
				choice.Lines = append(choice.Lines, line)
			}
		}
		choices = append(choices, choice)
	}
	return choices
}

// IsPlain reports whether the want is only some units of the item that its waitlist is named for.
// A waitlist has ten such at most. lua/tickets.lua and the ledger know their text too.
func (w Want) IsPlain() bool {
	quantity, found := strings.CutPrefix(string(w), betweenFields)
	return found && strings.Trim(quantity, "0123456789") == ""
}

// ID returns the want if it is short, and otherwise a hash that is longer than those.
func (w Want) ID() string {
	const hashBytes = 12
	if len(w) < 2*hashBytes {
		return string(w)
	}
	sum := sha256.Sum256([]byte(w))
	return hex.EncodeToString(sum[:hashBytes])
}

// Awaits lists the items and parts of all the choices that an order waits with, each once.
func (o *Order) Awaits() (skus []string) {
	for _, choice := range o.Choices() {
		for i := range choice.Lines {
			for taken := range choice.Lines[i].Stocks() {
				skus = append(skus, taken.SKU)
			}
		}
	}
	slices.Sort(skus)
	return slices.Compact(skus)
}
