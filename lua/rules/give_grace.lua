-- give_grace: extends a hold that an outage has kept from being confirmed.
--
-- Emits order.extended
local orders = require('lib.orders')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local MAX_SECONDS, WORTHWHILE_MS = 60, 1000

---@param command { order: string, long: boolean? }
---@return Verdict
return function(command)
  local order = require('view.holds').known[command.order] or orders.held(command.order)
  if not order or order.status ~= 'held' then
    return verdicts.UNCHANGED
  end
  step.lines = step.lines + #order.lines
  local grace = math.min(order.hold_seconds or (order.expires_at - orders.held_at(order)) / 1000, MAX_SECONDS)
  local ends_at = step.now + math.floor(grace) * 1000
  if step.now < order.expires_at and (not command.long or ends_at < order.expires_at + WORTHWHILE_MS) then
    return verdicts.UNCHANGED
  end
  order.expires_at, order.hold_seconds = ends_at, math.floor(grace)
  orders.change(order, 'held')
  return { event = 'order.extended', expires_at = ends_at, hold_seconds = order.hold_seconds }
end
