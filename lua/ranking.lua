#!lua flags=allow-oom
-- ranking: reads the best sellers together with the head that they belong to.
--
-- ARGV    'window' or 'today'; how many; how an item's topic begins; then as lib/ranks.lua says
-- Returns { head, packed threes of a SKU, its units and its definition }, or {} if a key is lost
local heads = require('lib.head')
local keys = require('lib.keys')

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end
head_json = require('lib.ranks').fold_for_reader(head) or head_json
local key = ARGV[1] == 'window' and keys.window or keys.day(head.day)
local best, rows = redis.call('ZRANGE', key, '-inf', '0', 'BYSCORE', 'LIMIT', '0', ARGV[2], 'WITHSCORES'), {}
for i = 1, #best, 2 do
  local definition = redis.call('HGET', keys.definitions, ARGV[3] .. best[i])
  rows[#rows + 1] = cmsgpack.pack(best[i], -tonumber(best[i + 1]), definition)
end
return { head_json, table.concat(rows) }
