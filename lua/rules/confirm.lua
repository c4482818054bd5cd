-- confirm: turns a hold into a sale. A late one takes an expired hold's goods again.
--
-- Emits   order.confirmed
-- Refuses wrong_status; a late one also limit_reached, sold_out, insufficient_points

local goods = require('lib.goods')
local orders = require('lib.orders')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local CONFIRMED = { event = 'order.confirmed' }

---@param order Order
local function sell(order)
  order.business_date = step.head.day
  goods.sell(order.lines, order.business_date, 1)
  orders.change(order, 'confirmed')
end

---@param order Order
---@return Verdict
local function confirm_late(order)
  local lines = {}
  for i, line in ipairs(order.lines) do
    lines[i] = goods.line(line.sku, line.quantity, line.unit_price)
  end
  local refusal = goods.check(order.customer, lines)
  if not refusal and order.payment == 'points' then
    refusal = goods.spend(order.customer, order.total)
  end
  if refusal then
    return refusal
  end
  order.lines = lines
  goods.take(order.customer, lines, 1)
  sell(order)
  return { event = 'order.confirmed', lines = lines }
end

---@param order Order
---@param command { late: boolean? }
---@return Verdict
return orders.rule(function(order, command)
  if order.status == 'confirmed' then
    return verdicts.UNCHANGED
  elseif order.status == 'expired' and command.late then
    return confirm_late(order)
  elseif order.status ~= 'held' then
    return verdicts.wrong_status(order)
  end
  goods.hold(order.lines, -1)
  sell(order)
  return CONFIRMED
end)
