package till_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock     = regexp.MustCompile("(?s)```.*?```")
	link          = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// prose returns every Markdown file of the project by its path, without its blocks of code.
func prose(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || name == "dist" || name != "." && name[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			pages[name] = codeBlock.ReplaceAllString(read(t, name), "")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	pages := prose(t)
	for name, page := range pages {
		for _, parts := range link.FindAllStringSubmatch(page, -1) {
			file, anchor, target := parts[1], parts[2], name
			if strings.Contains(file, "://") {
				continue
			}
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is missing", name, target)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", name, anchor, target)
			}
		}
	}
}

func TestManualsPagesAreAllInTheReadme(t *testing.T) {
	pages := prose(t)
	for name := range pages {
		if strings.HasPrefix(name, "docs/") && !strings.Contains(pages["README.md"], "]("+name+")") {
			t.Errorf("the README has no link to %s", name)
		}
	}
}

func TestManualExplainsEveryCodeEventAndAlert(t *testing.T) {
	for _, names := range []struct{ page, source, list, name string }{
		{"docs/reference/api.md", "shop/refusal.go", `(?s).*`, `Code += "(\w+)"`},
		{"docs/reference/api.md", "server/openapi.yaml", `(?s) EventType:\n.*?\]`, `(\w+\.\w+)`},
		{"docs/operating/monitoring.md", "deploy/alerts.yml", `(?s).*`, `alert: (\w+)`},
	} {
		list := regexp.MustCompile(names.list).FindString(read(t, names.source))
		found := regexp.MustCompile(names.name).FindAllStringSubmatch(list, -1)
		if len(found) == 0 {
			t.Errorf("%s has nothing like %s", names.source, names.name)
		}
		page := read(t, names.page)
		for _, name := range found {
			if !strings.Contains(page, "`"+name[1]+"`") {
				t.Errorf("%s lacks %s", names.page, name[1])
			}
		}
	}
}
