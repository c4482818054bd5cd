-- refund: gives back some units of a sale, or some of its total.
--
-- Emits   order.refunded
-- Refuses wrong_status, refund_exceeds_order, out_of_range (too many partial refunds)

local orders = require('lib.orders')
local refunds = require('lib.refunds')

---@param order Order
---@param command { lines: Quantity[]?, total: integer?, restock: boolean }
---@return Verdict
return orders.rule(function(order, command)
  return refunds.refund(order, command.lines or {}, command.total or 0, command.restock)
end)
