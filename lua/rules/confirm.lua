-- confirm: turns a hold into a sale. A late one takes an expired hold's goods again.
--
-- Emits   order.confirmed, order.referenced
-- Refuses wrong_status, already_paid; a late one also item_not_found, not_on_sale, limit_reached,
--         sold_out, must_wait, coupon_used_up, insufficient_points

local goods = require('lib.goods')
local items = require('view.items')
local orders = require('lib.orders')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local CONFIRMED = { event = 'order.confirmed' }

---@param order Order
---@param command { payment_reference: string? }
---@param retaken Line[]?
---@return Verdict
local function sell(order, command, retaken)
  order.business_date, order.payment_reference = step.head.day, command.payment_reference
  goods.sell(order.lines, order.business_date, 1)
  orders.change(order, 'confirmed')
  if order.earn_rate then
    local due = order.total - (order.points or 0)
    order.earned = goods.earn(order.customer, require('lib.money').earned_on(due, order.earn_rate))
  elseif not retaken then
    return CONFIRMED
  end
  return { event = CONFIRMED.event, lines = retaken, earned = order.earned }
end

---@param order Order
---@return Verdict? refusal
local function check_for_sale(order)
  for _, line in ipairs(order.lines) do
    if goods.is_gone(line) then
      return verdicts.refused('item_not_found', line.sku)
    end
  end
  for _, line in ipairs(order.lines) do
    if not items.by_sku[line.sku].definition.active then
      return verdicts.refused('not_on_sale', line.sku)
    end
  end
end

---@param order Order
---@param command table
---@return Verdict
local function confirm_late(order, command)
  local refusal = order.erased and verdicts.wrong_status(order, 'customer_erased') or check_for_sale(order)
  if refusal then
    return refusal
  end
  local customer, lines = order.customer, {}
  for i, line in ipairs(order.lines) do
    lines[i] = goods.line(line.sku, line.quantity, line.unit_price)
    lines[i].discount = line.discount
  end
  refusal = goods.check(customer, lines)
    or order.coupon and require('lib.discounts').check_uses(order.coupon, customer)
    or (order.points or 0) > 0 and goods.spend(customer, order.points)
  if refusal then
    return refusal
  end
  order.lines = lines
  goods.take(customer, lines, 1)
  if order.coupon then
    goods.use(customer, order.coupon, 1)
  end
  return sell(order, command, lines)
end

---@param order Order
---@param command table
---@return Verdict
local function confirm_again(order, command)
  local field = order.erased and 'payment_mark' or 'payment_reference'
  local given = order.erased and command.mark or command.payment_reference
  if given and not order[field] then
    order[field] = given
    orders.change(order, 'confirmed')
    return { event = 'order.referenced' }
  end
  return command.exclusive and order[field] ~= given and verdicts.refused('already_paid') or verdicts.UNCHANGED
end

---@param order Order
---@param command { payment_reference: string?, mark: string?, late: boolean?, exclusive: boolean? }
---@return Verdict
return orders.rule(function(order, command)
  if order.status == 'confirmed' or order.status == 'refunded' and order.payment_mark then
    return confirm_again(order, command)
  elseif order.status == 'expired' and command.late and orders.held_at(order) then
    return confirm_late(order, command)
  elseif order.status ~= 'held' then
    return verdicts.wrong_status(order)
  end
  goods.hold(order.lines, -1)
  return sell(order, command)
end)
