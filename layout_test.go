package till_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the highest down. A package may import only those of its own folder or a later
// one. It belongs to the longest that its path begins with.
var layers = []string{
	"examples", "sdk", "cmd", "bench", "internal/dev", "internal/service", "internal/upgrade", "server", "server/admit", "internal",
	"lua/store", "lua",
	"ledger", "ledger/webhooks", "ledger/keys", "ledger/trail", "ledger/erase", "ledger/query", "ledger/record", "ledger/pg",
	"shop/shoptest", "shop/plan", "shop/post", "shop/event", "shop/account", "shop",
	"internal/gather", "internal/fair", "internal/stack", "client",
}

func layerOf(path string) int {
	for path = strings.TrimPrefix(path, "till/"); path != "."; path = filepath.Dir(path) {
		if layer := slices.Index(layers, path); layer >= 0 {
			return layer
		}
	}
	return -1
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, "till/") })
		for _, imported := range paths {
			switch importer := paths[0]; {
			case layerOf(imported) < 0:
				t.Errorf("%s is in no layer", imported)
			case layerOf(imported) < layerOf(importer):
				t.Errorf("%s imports %s, which is above it", importer, imported)
			case imported == "till/internal/upgrade" && importer != imported && importer != "till/internal/service":
				t.Errorf("%s imports the old formats, which only the start of a server may", importer)
			case imported == "till/shop/plan" && (strings.HasPrefix(importer, "till/lua") || strings.HasPrefix(importer, "till/ledger")):
				t.Errorf("%s imports the rules, and a store may know only their plans", importer)
			}
		}
	}
}
