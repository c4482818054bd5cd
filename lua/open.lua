#!lua
-- open: lets a loaded epoch decide, from the ledger's head on.
--
-- ARGV    the number of chunks loaded; the head, as JSON
-- Returns 'done' or 'refused'

local heads = require('lib.head')
local keys = require('lib.keys')

local loading = heads.read()
if not loading or loading.state ~= 'loading' or loading.loaded ~= tonumber(ARGV[1]) or not keys.all_exist() then
  return 'refused'
end
local head = cjson.decode(ARGV[2]) ---@type Head
head.next_expiry, head.next_look = loading.next_expiry, loading.next_look
heads.mark_committed(head, head.entry, head.seq, head.token)
heads.write(head)
return 'done'
