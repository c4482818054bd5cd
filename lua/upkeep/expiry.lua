-- expiry: expires a bounded number of the holds that have run out, oldest first.
--
-- Emits order.expired

local keys = require('lib.keys')
local limits = require('lib.limits')
local orders = require('lib.orders')
local step = require('view.step')

return function()
  local due = redis.call('ZRANGE', keys.expiry, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', limits.EXPIRIES_PER_STEP)
  local budget = limits.EXPIRY_LINE_BUDGET
  for _, id in ipairs(due) do
    if budget <= 0 then
      break
    end
    local order = orders.held(id)
    budget = budget - #order.lines
    orders.expire(order)
  end
  step.lines = step.lines + limits.EXPIRY_LINE_BUDGET - budget
end
