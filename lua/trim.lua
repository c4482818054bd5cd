#!lua flags=allow-oom
-- trim: drops the outbox up to a position that the ledger has committed.
--
-- ARGV    entry, seq, token
-- Returns 'trimmed'; 'empty' if nothing is left; or 'diverged' if this outbox holds another history

local heads = require('lib.head')
local keys = require('lib.keys')

local entry, seq, token = tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]

local head = heads.read()
if not head or head.state ~= 'open' or entry <= head.trimmed_entry then
  return head and head.trimmed_entry == head.entry and 'empty' or 'trimmed'
end
local found = redis.call('XRANGE', keys.outbox, ARGV[1], ARGV[1])[1]
if not found or found[2][2] ~= token then
  return 'diverged'
end
redis.call('XTRIM', keys.outbox, 'MINID', string.format('%d', entry + 1))
head.trimmed_bytes = tonumber(found[2][6])
heads.mark_committed(head, entry, seq, token)
heads.write(head)
return entry == head.entry and 'empty' or 'trimmed'
