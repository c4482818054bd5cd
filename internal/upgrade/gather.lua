#!lua flags=allow-oom
-- gather: gives a shop's epochs of format 1 the names that later formats have. Their servers then find no head.
--
-- KEYS    the anchor of format 1; the shop's anchor

local NAMES = { 'head', 'outbox', 'items', 'stock', 'catalog', 'low', 'points', 'counts', 'holds', 'expiry', 'window', 'dedup:0', 'dedup:1' }
local MAX_RANKING_DAYS = 31

local from, to = string.match(KEYS[1], '^(.*)anchor$'), string.match(KEYS[2], '^(.*)anchor$')
for day = 0, MAX_RANKING_DAYS - 1 do
  table.insert(NAMES, 'day:' .. day)
end

local fields = redis.call('HGETALL', KEYS[1])
for i = 1, #fields, 2 do
  local field = fields[i]
  if not redis.call('HGET', KEYS[2], field) then
    for _, name in ipairs(tonumber(field) and NAMES or {}) do
      if redis.call('EXISTS', from .. field .. ':' .. name) == 1 then
        redis.call('RENAME', from .. field .. ':' .. name, to .. field .. ':' .. name)
      end
    end
    redis.call('HSET', KEYS[2], field, fields[i + 1])
  end
end
return redis.call('UNLINK', KEYS[1])
