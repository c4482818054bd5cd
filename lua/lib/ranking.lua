-- ranking: reads best sellers, as they stood before this call.

local keys = require('lib.keys')
local wire = require('lib.wire')

local ranking = {}

---@param key string A day's zset, or the window.
---@param limit integer
---@return [string, string, integer][] rows SKU, name and units.
function ranking.top(key, limit)
  local found = redis.call('ZRANGE', key, '-inf', '0', 'BYSCORE', 'LIMIT', '0', limit, 'WITHSCORES')
  local rows = {}
  for i = 1, #found, 2 do
    local definition = cmsgpack.unpack(redis.call('HGET', keys.items, found[i]))
    rows[#rows + 1] = { found[i], wire.name(definition), -tonumber(found[i + 1]) }
  end
  return rows
end

return ranking
