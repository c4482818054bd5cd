-- refund: gives back some units of a sale.
--
-- Emits   order.refunded
-- Refuses wrong_status, refund_exceeds_order, out_of_range (too many partial refunds)

local orders = require('lib.orders')
local refunds = require('lib.refunds')
local verdicts = require('lib.verdicts')

---@param order Order
---@param command { lines: Quantity[], restock: boolean }
---@return Verdict
return orders.rule(function(order, command)
  if order.status ~= 'confirmed' then
    return verdicts.wrong_status(order)
  end
  return refunds.refund(order, command.lines, command.restock)
end)
