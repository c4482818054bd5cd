#!lua flags=allow-oom
-- seal: makes an epoch refuse all further commands, so that its outbox can be drained to the end.
--
-- ARGV    epoch
-- Returns the head, or '' if it is lost.

local heads = require('lib.head')
local keys = require('lib.keys')

if not redis.call('HGET', keys.anchor, ARGV[1]) then -- The anchor may be the key that was lost.
  redis.call('HSET', keys.anchor, ARGV[1], '')
end
local readable, head = pcall(heads.read)
if not readable or not head then
  return '' -- Nothing decides without a head.
end
head.state = 'sealed'
return heads.write(head)
