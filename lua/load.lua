#!lua
-- load: adds one chunk of state to an epoch that is being loaded. Chunks are counted, so none is
-- added twice, and one that a restart or a failover lost is missed by the next.
--
-- ARGV    the number of chunks before this one; the chunk, packed by store/chunk.go
-- Returns 'done' or 'refused'
local bulk = require('lib.bulk')
local heads = require('lib.head')
local keys = require('lib.keys')
local post = require('lib.post')
local step = require('view.step')

local head = heads.read()
if not head or head.state ~= 'loading' or head.loaded ~= tonumber(ARGV[1]) or not keys.all_exist() then
  return 'refused'
end
step.head, step.has_waitlists = head, head.next_look ~= nil

---@type { ended_holds: string[], choices: Choice[], digests: string[], older_digests: string[] }
local chunk = cmsgpack.unpack(ARGV[2])
for _, id in ipairs(chunk.ended_holds) do
  require('view.holds').drop(id)
end
for _, choice in ipairs(chunk.choices) do
  post.take(choice, 0, '')
end
require('lib.commit').state()
bulk('SADD', keys.dedup(head.period), chunk.digests)
bulk('SADD', keys.dedup(head.period - 1), chunk.older_digests)

head.loaded = head.loaded + 1
heads.write(head)
return 'done'
