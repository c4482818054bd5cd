-- cancel: releases a hold, or refunds what is left of a sale.
--
-- Emits   order.cancelled, order.refunded
-- Refuses wrong_status

local orders = require('lib.orders')
local refunds = require('lib.refunds')
local verdicts = require('lib.verdicts')

local CANCELLED = { event = 'order.cancelled' }

---@param order Order
---@param command { if_status: string? }
---@return Verdict
return orders.rule(function(order, command)
  if order.status ~= 'held' and order.status ~= 'confirmed' then
    return verdicts.UNCHANGED
  elseif command.if_status and command.if_status ~= order.status then
    return verdicts.wrong_status(order)
  elseif order.status == 'held' then
    orders.release(order, 'cancelled')
    return CANCELLED
  end
  return refunds.refund(order, refunds.all_that_is_left(order), true)
end)
