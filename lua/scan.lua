#!lua flags=no-writes
-- scan: reads part of one key together with the head, so that an audit knows which position
-- the part belongs to.
--
-- ARGV    HSCAN, SSCAN or ZSCAN; the key's place in KEYS; a cursor
-- Returns { head, cursor, elements }, or {} if the head is lost

local heads = require('lib.head')

local _, head = heads.read()
if not head then
  return {}
end
local found = redis.call(ARGV[1], KEYS[tonumber(ARGV[2])], ARGV[3], 'COUNT', '2000')
return { head, found[1], found[2] }
