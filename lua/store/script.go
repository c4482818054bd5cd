package store

import (
	"strings"

	"till/lua"

	"github.com/redis/rueidis"
)

var (
	decideScript  = script("decide.lua")
	rankingScript = script("ranking.lua")
	ticketsScript = script("tickets.lua")
	headsScript   = script("heads.lua")
	claimScript   = script("claim.lua")
	sealScript    = script("seal.lua")
	outboxScript  = script("outbox.lua")
	trimScript    = script("trim.lua")
	beginScript   = script("begin.lua")
	loadScript    = script("load.lua")
	openScript    = script("open.lua")
	scanScript    = script("scan.lua")

	// upkeepScript is decide.lua for a Redis that is out of memory. It is given no requests.
	upkeepScript = rueidis.NewLuaScript(strings.Replace(lua.Joined("decide.lua"), "#!lua", "#!lua flags=allow-oom", 1))
)

func script(path string) *rueidis.Lua { return rueidis.NewLuaScript(lua.Joined(path)) }
