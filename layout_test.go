package till_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level folders from the highest down. Each may import only those after it.
var layers = []string{"examples", "cmd", "bench", "service", "server", "internal", "lua", "ledger", "shop", "gather", "stack", "client"}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }
	for line := range strings.Lines(string(listing)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, "till/") })
		for _, imported := range paths {
			if layerOf(imported) < 0 {
				t.Errorf("%s is in no layer", imported)
			} else if layerOf(imported) < layerOf(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}
