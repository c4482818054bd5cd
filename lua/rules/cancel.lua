-- cancel: ends a wait or a hold, or refunds what is left of a sale. A final one never refunds, and
-- closes an expired order to a late confirmation.
--
-- Emits   order.left, order.cancelled, order.refunded, order.closed
-- Refuses wrong_status

local orders = require('lib.orders')
local verdicts = require('lib.verdicts')

local ENDED = { waiting = { event = 'order.left' }, held = { event = 'order.cancelled' } }
local CLOSED = { event = 'order.closed' }

---@param order Order
---@param command { if_status: string?, final: boolean? }
---@return Verdict
return orders.rule(function(order, command)
  local ended = ENDED[order.status]
  if order.status == 'expired' and command.final then
    orders.change(order, 'cancelled')
    return CLOSED
  elseif not ended and order.status ~= 'confirmed' then
    return verdicts.UNCHANGED
  elseif command.if_status and command.if_status ~= order.status then
    return verdicts.wrong_status(order)
  elseif ended then
    orders.release(order, 'cancelled')
    return ended
  elseif command.final or command.if_status ~= 'confirmed' then
    return verdicts.wrong_status(order)
  end
  local refunds = require('lib.refunds')
  return refunds.refund(order, refunds.all_that_is_left(order), 0, true)
end)
