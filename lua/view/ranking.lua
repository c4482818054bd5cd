-- ranking: units sold, by day. These counters are scores of zsets, so that Redis keeps them in order.

local keys = require('lib.keys')
local step = require('view.step')

local ranking = {
  added = {}, ---@type table<integer, table<string, integer>> Differences, by day and SKU.
}

---Counts units towards a day's ranking, if that day is still in the window.
---@param day integer
---@param sku string
---@param units integer
function ranking.add(day, sku, units)
  local of_day = ranking.added[day]
  if not of_day then
    if day <= step.head.day - keys.ranking_days then
      return
    end
    of_day = {}
    ranking.added[day] = of_day
  end
  of_day[sku] = (of_day[sku] or 0) + units
end

---Forgets what this call has counted for a SKU.
---@param sku string
function ranking.forget(sku)
  for _, of_day in pairs(ranking.added) do
    of_day[sku] = nil
  end
end

---Returns the best sellers, as they stood before this call.
---@param key string A day's zset, or the window.
---@param limit integer|string
---@return { rank: integer, sku: string, name: string, units: integer }[]
function ranking.top(key, limit)
  local found = redis.call('ZRANGE', key, '-inf', '0', 'BYSCORE', 'LIMIT', '0', limit, 'WITHSCORES')
  local rows = {}
  for i = 1, #found, 2 do
    local definition = cmsgpack.unpack(redis.call('HGET', keys.items, found[i]))
    rows[#rows + 1] = { rank = #rows + 1, sku = found[i], name = definition.name, units = -tonumber(found[i + 1]) }
  end
  return rows
end

return ranking
