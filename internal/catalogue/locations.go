package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"till/client"
	"till/internal/catalogue/cell"
)

// locations finds a shop's by what a file calls them. Its zero value is a shop that has none.
type locations struct {
	all   []*client.Location
	ids   map[string]bool
	alike map[string][]*client.Location // By the words of their names and ids.
	ofKey string                        // Set if the key is one location's.
}

func (c *Remote) locations(ctx context.Context) (locations, error) {
	l := locations{ids: map[string]bool{}, alike: map[string][]*client.Location{}}
	for location, err := range c.shop.Locations(ctx) {
		if err != nil {
			return l, err
		}
		l.all, l.ids[location.ID] = append(l.all, location), true
		for _, words := range slices.Compact([]string{wordsOf(location.Name), wordsOf(location.ID)}) {
			l.alike[words] = append(l.alike[words], location)
		}
	}
	key, err := c.till.OwnKey(ctx)
	if err == nil {
		l.ofKey = key.Location
	}
	return l, err
}

// wordsOf leaves out case and punctuation, and still tells "Hall 1-1" from "Hall 11".
func wordsOf(name string) string {
	words := strings.FieldsFunc(cell.Word(name), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	return cmp.Or(strings.Join(words, " "), name)
}

// Named is part of foreign.Chain.
func (l locations) Named(name string) (string, error) {
	found := l.alike[wordsOf(name)]
	if len(found) > 1 {
		if exact := slices.DeleteFunc(slices.Clone(found), func(each *client.Location) bool { return cell.Tidy(each.Name) != name }); len(exact) == 1 {
			found = exact
		}
	}
	switch {
	case len(found) == 1:
		return found[0].ID, nil
	case len(found) > 1:
		return "", fmt.Errorf("could be any of %s", listed(found))
	case len(l.all) == 0:
		return "", errors.New("is no location, since the shop has none")
	default:
		return "", fmt.Errorf("is none of the shop's locations, %s", listed(l.all))
	}
}

// Typed is part of foreign.Chain.
func (l locations) Typed(text string) (string, error) {
	name, err := cell.Name(text)
	if err != nil || l.ids[name] {
		return name, err
	}
	return l.Named(name)
}

// takeFlag returns the id of --location, for a file that has no locations of its own, and clears the flag.
func (l locations) takeFlag(source *Source) (string, error) {
	if source.Location == "" || len(l.all) == 0 {
		return "", nil
	}
	id, err := l.Typed(source.Location)
	if err != nil {
		return "", fmt.Errorf("--location: %q %w", source.Location, err)
	}
	source.Location = ""
	return id, nil
}

func listed(all []*client.Location) string {
	const shown = 40
	var names []string
	for _, location := range all[:min(len(all), shown)] {
		names = append(names, fmt.Sprintf("%s (%.60q)", location.ID, location.Name))
	}
	if len(all) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(all)-shown))
	}
	return strings.Join(names, ", ")
}
