-- extend: gives a hold a new end.
--
-- Emits   order.extended
-- Refuses wrong_status

local limits = require('lib.limits')
local orders = require('lib.orders')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@param order Order
---@param command { hold_seconds: integer }
---@return Verdict
return orders.rule(function(order, command)
  if order.status ~= 'held' then
    return verdicts.wrong_status(order)
  end
  local latest = math.max(orders.held_at(order) + limits.HOLD_MS, order.expires_at)
  order.expires_at, order.hold_seconds = math.min(step.now + command.hold_seconds * 1000, latest), command.hold_seconds
  orders.change(order, 'held')
  return { event = 'order.extended', expires_at = order.expires_at, hold_seconds = order.hold_seconds }
end)
