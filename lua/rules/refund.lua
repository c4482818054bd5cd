-- refund: cancels a hold, or gives back some or all of a sale at the price paid.
--
-- Emits   order.cancelled, order.refunded
-- Refuses wrong_status, refund_exceeds_order, out_of_range (too many partial refunds)

local goods = require('lib.goods')
local limits = require('lib.limits')
local orders = require('lib.orders')
local outcome = require('lib.outcome')
local view = require('lib.view')

local refund = {}

---@param order Order
---@param returned Quantity[] With distinct SKUs.
---@param restock boolean
---@param reason string
---@return Outcome
function refund.refund(order, returned, restock, reason)
  if order.status ~= 'confirmed' then
    return outcome.wrong_status(order)
  end
  local lines, units_left, amount = {}, 0, 0
  for _, line in ipairs(order.lines) do
    lines[line.sku], units_left = line, units_left + line.quantity - line.refunded
  end
  for _, each in ipairs(returned) do
    local line, units = lines[each[1]], each[2]
    if not line or line.refunded + units > line.quantity then
      return outcome.refused('refund_exceeds_order', each[1])
    end
    units_left, amount = units_left - units, amount + units * line.unit_price
  end
  local refunds, refund_lines = {}, #returned
  for i, earlier in ipairs(order.refunds) do
    refunds[i], refund_lines = earlier, refund_lines + #earlier[1]
  end
  if units_left > 0 and refund_lines > limits.REFUND_LINES then
    return outcome.refused('out_of_range')
  end

  for _, each in ipairs(returned) do
    local line, units = lines[each[1]], each[2]
    line.refunded = line.refunded + units
    goods.take_units(order, line, -units, restock)
    goods.sell_units(order, line.sku, -units)
  end
  goods.pay(order, -amount)
  refunds[#refunds + 1] = { returned, amount, restock, reason, view.now }
  order.refunds, order.status = refunds, units_left > 0 and 'confirmed' or 'refunded'
  return orders.emit('order.refunded', order, 'confirmed')
end

---@param order Order
---@param if_status string Or ''.
---@return Outcome
function refund.cancel(order, if_status)
  if order.status ~= 'held' and order.status ~= 'confirmed' then
    return orders.unchanged(order)
  elseif if_status ~= '' and if_status ~= order.status then
    return outcome.wrong_status(order)
  elseif order.status == 'held' then
    return orders.release(order, 'cancelled')
  end
  local rest = {}
  for _, line in ipairs(order.lines) do
    if line.refunded < line.quantity then
      rest[#rest + 1] = { line.sku, line.quantity - line.refunded }
    end
  end
  return refund.refund(order, rest, true, '')
end

return refund
