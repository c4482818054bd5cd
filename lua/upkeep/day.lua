-- day: closes a business day in steps, so that a large shop never keeps Redis from the others.
--
-- Emits stock.adjusted for each refill, then day.closed

local items = require('view.items')
local keys = require('lib.keys')
local limits = require('lib.limits')
local ranking = require('view.ranking')
local step = require('view.step')

local day = {}

---Refills some items, and closes the day if they were the last. A refilled item leaves the low
---set, so no cursor is needed.
---@return boolean closed
function day.close()
  local low = redis.call('ZRANGE', keys.low, '1', limits.REFILLS_PER_STEP) -- Rank 0 is the sentinel.
  for _, sku in ipairs(low) do
    local stock = items.edit_stock(sku)
    local delta = items.by_sku[sku].definition.restock_to - stock.available - stock.held
    stock.available = stock.available + delta
    step.record({ event = 'stock.adjusted', unasked = true, item = items.snapshot(sku), delta = delta })
  end
  if #low == limits.REFILLS_PER_STEP then
    return false
  end
  local best = ranking.top(keys.day(step.head.day), limits.CLOSED_DAY_RANKING)
  step.record({ event = 'day.closed', unasked = true, ranking = best })
  return true
end

---Takes some of the day that has left the window out of it. Today inherits that day's zset.
---@return boolean more
function day.roll()
  local today = step.head.day
  local old = redis.call(
    'ZRANGE', keys.day(today), '-inf', '0', 'BYSCORE', 'LIMIT', '0', limits.ROLLED_PER_STEP, 'WITHSCORES'
  )
  for i = 1, #old, 2 do
    ranking.add(today, old[i], tonumber(old[i + 1]))
  end
  return #old == 2 * limits.ROLLED_PER_STEP
end

return day
