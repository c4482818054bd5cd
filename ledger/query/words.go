package query

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	firstAccent, lastAccent = '\u0300', '\u036f'
	lastAccentedLetter      = '\u1fff'
	// Postgres keeps 32 compiled patterns. With more in a query, it would compile each for every row.
	maxWords = 16
)

// wordPatterns returns a regular expression for each word of a text, which matches it in any case and with
// any accents. ILIKE would fold only what the database's locale knows, and unaccent is an extension.
func wordPatterns(text string) []string {
	words := strings.Fields(withoutAccents(text))
	if len(words) > maxWords { // The rest is one phrase.
		words = append(words[:maxWords-1], strings.Join(words[maxWords-1:], " "))
	}
	patterns := make([]string, len(words))
	for i, word := range words {
		for _, letter := range word {
			patterns[i] += fmt.Sprintf(`[%s][\U%08x-\U%08x]*`, spellingsOf(letter), firstAccent, lastAccent)
		}
	}
	return patterns
}

func spellingsOf(letter rune) string {
	var class strings.Builder
	for cased := unicode.SimpleFold(letter); ; cased = unicode.SimpleFold(cased) {
		fmt.Fprintf(&class, `\U%08x%s`, cased, accented()[string(cased)])
		if cased == letter {
			return class.String()
		}
	}
}

// accented has, for each plain letter, those that add accents to it.
var accented = sync.OnceValue(func() map[string]string {
	forms := map[string]string{}
	for letter := range lastAccentedLetter {
		if plain := withoutAccents(string(letter)); plain != string(letter) {
			forms[plain] += fmt.Sprintf(`\U%08x`, letter)
		}
	}
	return forms
})

func withoutAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}
