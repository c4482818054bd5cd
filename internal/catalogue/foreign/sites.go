package foreign

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"till/internal/catalogue/cell"
	"till/internal/catalogue/sheet"
	"till/shop"
)

// A Chain is a shop that has locations. Its errors follow the text that they are about.
type Chain interface {
	// Named returns the id of the location that another program's name stands for.
	Named(name string) (string, error)
	// Typed is Named for the user's own words, where an id comes first.
	Typed(text string) (string, error)
}

// A site is one of a file's locations.
type site struct {
	name string
	id   string // That of the shop's location. It is empty if the file's stands for the whole shop.
	nth  int
}

// field names one of the site's columns. The first site has the layout's own fields.
func (s site) field(name string) string {
	if s.nth == 0 {
		return name
	}
	return name + " " + s.id
}

func (s site) where() string {
	if s.id == "" {
		return ""
	}
	return " at " + s.id
}

// takeStock makes the listing's stock the site's.
func (s site) takeStock(listing *Listing) {
	if s.id != "" {
		listing.Branches, listing.Stock = append(listing.Branches, Branch{Location: s.id, Stock: listing.Stock}), nil
	}
}

// pickSites returns those of a file's locations that are to be read. In a shop with none, that is only one.
func (r *reader) pickSites(names []string) ([]site, error) {
	isNameless := len(names) <= 1 && cmp.Or(names...) == ""
	switch {
	case len(names) > shop.MaxLocations:
		return nil, fmt.Errorf("the file has more than %d locations", shop.MaxLocations)
	case isNameless && r.Chain != nil && r.Location != "":
		return r.siteAt("", r.Location)
	case r.Location != "":
		return r.pickedSite(names)
	case r.Chain == nil && len(names) > 1:
		return nil, fmt.Errorf("the file has the locations %.60q; pick one with --location", names)
	case r.Chain == nil || isNameless:
		return []site{{name: cmp.Or(names...)}}, nil
	default:
		return r.matchSites(names)
	}
}

// pickedSite follows --location, which is NAME or NAME=ID.
func (r *reader) pickedSite(names []string) ([]site, error) {
	name, id := r.Location, ""
	if at := strings.LastIndex(name, "="); at >= 0 && r.Chain != nil && !slices.Contains(names, name) {
		name, id = name[:at], name[at+1:]
	}
	found := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return cell.Word(other) != cell.Word(name) })
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(names), func(other string) bool { return sheet.Key(other) != sheet.Key(name) })
	}
	switch {
	case len(found) != 1:
		return nil, fmt.Errorf("--location %q is not one of the file's locations, %.60q", r.Location, names)
	case r.Chain == nil:
		return []site{{name: found[0]}}, nil
	case id != "":
		return r.siteAt(found[0], id)
	default:
		return r.matchSites(found)
	}
}

func (r *reader) siteAt(name, typed string) ([]site, error) {
	id, err := r.Chain.Typed(typed)
	if err != nil {
		return nil, fmt.Errorf("--location: %q %w", typed, err)
	}
	return []site{{name: name, id: id}}, nil
}

func (r *reader) matchSites(names []string) (sites []site, _ error) {
	taken := map[string]string{}
	for nth, name := range names {
		id, err := r.Chain.Named(name)
		if err != nil {
			return nil, fmt.Errorf("the file's location %.60q %w; give one of those its name, or read one at a time with --location NAME or NAME=ID", name, err)
		} else if other, isTaken := taken[id]; isTaken {
			return nil, fmt.Errorf("the file's locations %.60q and %.60q both stand for %s; read one at a time with --location NAME=ID", other, name, id)
		}
		taken[id], sites = name, append(sites, site{name, id, nth})
	}
	return sites, nil
}
