-- day: closes a business day in steps, so that a large shop never keeps Redis from the others.
--
-- Emits stock.adjusted for each refill, then day.closed

local adjust = require('rules.adjust')
local keys = require('lib.keys')
local limits = require('lib.limits')
local ranking = require('lib.ranking')
local view = require('lib.view')

local day = {}

---Refills some items, and closes the day if they were the last. A refilled item leaves the low
---set, so no cursor is needed.
---@return boolean closed
function day.close()
  local low = redis.call('ZRANGE', keys.low, '1', limits.REFILLS_PER_STEP) -- Rank 0 is the sentinel.
  for _, sku in ipairs(low) do
    local item = view.item(sku)
    adjust.add_stock(sku, item.restock_to - item.available - item.held, 'restock')
  end
  if #low == limits.REFILLS_PER_STEP then
    return false
  end
  view.emit('day.closed', ranking.top(keys.day(view.head.day), limits.CLOSED_DAY_RANKING))
  return true
end

---Takes some of the day that has left the window out of it. Today inherits that day's zset.
---@return boolean more
function day.roll()
  local today = view.head.day
  local old = redis.call(
    'ZRANGE', keys.day(today), '-inf', '0', 'BYSCORE', 'LIMIT', '0', limits.ROLLED_PER_STEP, 'WITHSCORES'
  )
  for i = 1, #old, 2 do
    view.add_units(today, old[i], tonumber(old[i + 1]))
  end
  return #old == 2 * limits.ROLLED_PER_STEP
end

return day
