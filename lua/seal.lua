#!lua flags=allow-oom
-- seal: makes an epoch refuse all further commands, so that its outbox can be drained to the end.
--
-- ARGV    epoch
-- Returns the head, or '' if it is lost.

local heads = require('lib.head')
local keys = require('lib.keys')

redis.call('HSETNX', keys.anchor, ARGV[1], '') -- The anchor may be the key that was lost.
local readable, head = pcall(heads.read)
if not readable or not head then
  return '' -- Nothing decides without a head.
end
head.state = 'sealed'
return heads.write(head)
