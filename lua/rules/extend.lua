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
  order.expires_at = math.min(step.now + command.hold_seconds * 1000, orders.held_at(order) + limits.HOLD_MS)
  orders.change(order, 'held')
  return { event = 'order.extended', expires_at = order.expires_at }
end)
