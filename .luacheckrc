-- The scripts run in Redis's Lua 5.1, which adds these globals and lets a script define none.
std = "lua51"
read_globals = { "redis", "KEYS", "ARGV", "cjson", "cmsgpack", "struct", "bit" }
max_line_length = 120
