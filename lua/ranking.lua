#!lua flags=no-writes
-- ranking: reads the best sellers together with the head that they belong to.
--
-- ARGV    'window' or 'today'; how many
-- Returns { head, packed rows }, or {} if a key is lost

local heads = require('lib.head')
local keys = require('lib.keys')
local ranking = require('view.ranking')

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end
local key = ARGV[1] == 'window' and keys.window or keys.day(head.day)
return { head_json, cmsgpack.pack(ranking.top(key, ARGV[2])) }
