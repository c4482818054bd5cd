#!lua flags=allow-oom
-- seal: makes an epoch refuse all further commands, so that its outbox can be drained to the end.
--
-- ARGV    epoch; the features that the server knows
-- Returns the head, or '' if it is lost. One that needs another feature is left as it is.

local heads = require('lib.head')
local keys = require('lib.keys')

redis.call('HSET', keys.anchor, ARGV[1], '') -- The anchor may be the key that was lost.
local readable, head, head_json = pcall(heads.read)
if not readable or not head then
  return '' -- Nothing decides without a head.
elseif heads.unknown_need(head, { unpack(ARGV, 2) }) then
  return head_json
end
head.state = 'sealed'
return heads.write(head)
