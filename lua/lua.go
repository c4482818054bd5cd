// Package lua is the scripts that run in Redis: decide.lua takes each step, and the rest load, read and
// trim an epoch. Package store calls them.
package lua

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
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

// Joined returns a script with the modules that it may require, which loader.lua lets it do. Any other would
// only add to the memory that Lua's collector goes through.
func Joined(path string) string {
	shebang, body, _ := strings.Cut(Source(path), "\n")
	var joined strings.Builder
	fmt.Fprintf(&joined, "%s\nlocal require = (function(...)\n%s\nend)(function(name, require)\n", shebang, Source("loader.lua"))
	for _, name := range required(body, nil) {
		fmt.Fprintf(&joined, "if name == '%s' then\n%s\nend\n", name, module(name))
	}
	joined.WriteString("error('no module ' .. name)\nend)\n")
	return joined.String() + body
}

func module(name string) string { return Source(strings.ReplaceAll(name, ".", "/") + ".lua") }

var requirement = regexp.MustCompile(`require\('([a-z_.]+)'\)`)

// required adds to some names those of the modules that a source can reach.
func required(source string, names []string) []string {
	for _, match := range requirement.FindAllStringSubmatch(source, -1) {
		if name := match[1]; !slices.Contains(names, name) {
			names = required(module(name), append(names, name))
		}
	}
	return names
}
