#!lua
-- begin: creates an epoch's keys, empty and closed to commands.
--
-- ARGV    the head, as JSON
-- Returns 'done', or 'refused' if this epoch or a later one has been begun

local heads = require('lib.head')
local keys = require('lib.keys')

local head = cjson.decode(ARGV[1]) ---@type Head

for _, field in ipairs(redis.call('HKEYS', keys.anchor)) do
  if (tonumber(field) or 0) >= head.epoch then
    return 'refused'
  end
end

redis.call('HSET', keys.anchor, string.format('%d', head.epoch), string.format('%d', head.shop))
redis.call('UNLINK', keys.outbox, unpack(KEYS, 4)) -- Leftovers that a lost anchor no longer lists.
redis.call('XADD', keys.outbox, 'MAXLEN', '0', '0-1', '', '')
for _, hash in ipairs({ keys.definitions, keys.accounts, keys.holds, keys.waits }) do
  redis.call('HSET', hash, '', hash == keys.accounts and '0' or '')
end
redis.call('SADD', keys.dedup(0), '')
redis.call('SADD', keys.dedup(1), '')
-- Each sentinel is scored so as to lie outside every range that is read.
for _, by_text in ipairs({ keys.catalog, keys.queues }) do
  redis.call('ZADD', by_text, '0', '')
end
for _, by_time in ipairs({ keys.expiry, keys.wait_ends, keys.timers }) do
  redis.call('ZADD', by_time, '+inf', '')
end
redis.call('ZADD', keys.window, '1', '')
for day = 1, keys.ranking_days do
  redis.call('ZADD', keys.day(day), '1', '')
end
heads.write(head)
return 'done'
