package lua

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/redis/rueidis"
)

//go:embed *.lua lib/*.lua view/*.lua
var sources embed.FS

var (
	decideScript  = script(source("decide.lua"))
	rankingScript = script(source("ranking.lua"))
	ticketsScript = script(source("tickets.lua"))
	claimScript   = script(source("claim.lua"))
	sealScript    = script(source("seal.lua"))
	outboxScript  = script(source("outbox.lua"))
	trimScript    = script(source("trim.lua"))
	beginScript   = script(source("begin.lua"))
	loadScript    = script(source("load.lua"))
	openScript    = script(source("open.lua"))
	scanScript    = script(source("scan.lua"))

	// upkeepScript is decide.lua for a Redis that is out of memory. It is given no requests.
	upkeepScript = script(strings.Replace(source("decide.lua"), "#!lua", "#!lua flags=allow-oom", 1))
)

func source(path string) string {
	text, err := sources.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// script joins a file with the modules, which loader.lua lets it require.
func script(main string) *rueidis.Lua {
	shebang, body, _ := strings.Cut(main, "\n")
	var joined strings.Builder
	fmt.Fprintf(&joined, "%s\nlocal require = (function(...)\n%s\nend)(function(name, require)\n", shebang, source("loader.lua"))
	paths, _ := fs.Glob(sources, "*/*.lua") // The pattern is well formed.
	for _, path := range paths {
		name := strings.ReplaceAll(strings.TrimSuffix(path, ".lua"), "/", ".")
		fmt.Fprintf(&joined, "if name == '%s' then\n%s\nend\n", name, source(path))
	}
	joined.WriteString("error('no module ' .. name)\nend)\n")
	return rueidis.NewLuaScript(joined.String() + body)
}
