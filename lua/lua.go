// Package lua is the scripts that run in Redis: decide.lua takes each step, and the rest load, read and
// trim an epoch. Package store calls them.
package lua

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed *.lua lib view
var sources embed.FS

// Source returns a file as it is.
func Source(path string) string {
	text, err := sources.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Joined returns a script with the modules, which loader.lua lets it require.
func Joined(path string) string {
	shebang, body, _ := strings.Cut(Source(path), "\n")
	var joined strings.Builder
	fmt.Fprintf(&joined, "%s\nlocal require = (function(...)\n%s\nend)(function(name, require)\n", shebang, Source("loader.lua"))
	paths, _ := fs.Glob(sources, "*/*.lua") // The pattern is well formed.
	for _, path := range paths {
		name := strings.ReplaceAll(strings.TrimSuffix(path, ".lua"), "/", ".")
		fmt.Fprintf(&joined, "if name == '%s' then\n%s\nend\n", name, Source(path))
	}
	joined.WriteString("error('no module ' .. name)\nend)\n")
	return joined.String() + body
}
