#!lua flags=allow-oom
-- scan: reads part of one key together with the head, so that an audit knows which position
-- the part belongs to.
--
-- ARGV    HSCAN, SSCAN or ZSCAN; the key's place in KEYS; a cursor; then as lib/ranks.lua says
-- Returns { head, cursor, elements }, or {} if the head is lost

local heads = require('lib.head')

local head, head_json = heads.read()
if not head then
  return {}
end
head_json = require('lib.ranks').fold_for_reader(head) or head_json
local found = redis.call(ARGV[1], KEYS[tonumber(ARGV[2])], ARGV[3], 'COUNT', '2000')
return { head_json, found[1], found[2] }
