package lua

import (
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/redis/rueidis"
)

//go:embed *.lua lib/*.lua rules/*.lua
var sources embed.FS

var (
	decideScript = script("decide")
	sealScript   = script("seal")
	outboxScript = script("outbox")
	trimScript   = script("trim")
	beginScript  = script("begin")
	loadScript   = script("load")
	openScript   = script("open")
	scanScript   = script("scan")
)

var requireCall = regexp.MustCompile(`require\('([\w.]+)'\)`)

// script joins a file with the modules that it requires, since Redis has no require.
func script(name string) *rueidis.Lua {
	var modules strings.Builder
	joined := map[string]bool{}
	var resolve func(name string) string
	resolve = func(name string) string {
		source, err := sources.ReadFile(strings.ReplaceAll(name, ".", "/") + ".lua")
		if err != nil {
			panic(err)
		}
		return requireCall.ReplaceAllStringFunc(string(source), func(call string) string {
			module := requireCall.FindStringSubmatch(call)[1]
			variable := strings.ReplaceAll(module, ".", "_")
			if !joined[module] {
				joined[module] = true
				body := resolve(module)
				fmt.Fprintf(&modules, "local %s = (function()\n%s\nend)()\n", variable, body)
			}
			return variable
		})
	}
	shebang, body, _ := strings.Cut(resolve(name), "\n")
	return rueidis.NewLuaScript(shebang + "\n" + modules.String() + body)
}
