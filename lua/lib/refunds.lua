-- refunds: gives back some units of a sale, or some of its total. shop/refund.go has the same sums.
-- Go writes the refund itself, so all that is kept here is what a further one in the same call must know.

local counters = require('view.counters')
local goods = require('lib.goods')
local limits = require('lib.limits')
local money = require('lib.money')
local orders = require('lib.orders')
local verdicts = require('lib.verdicts')

local REFUNDED = { event = 'order.refunded' }

---@class Remainder What an order has not had refunded.
---@field lines table<string, Line> By SKU.
---@field units table<string, integer> By SKU.
---@field all_units integer
---@field total integer
---@field points integer
---@field earned integer
---@field refund_lines integer Of its refunds so far.

---@class Refund
---@field lines Line[] With what each gives back.
---@field ranked Line[] Those whose items still exist.
---@field gone? string[] The SKUs of the others.
---@field units integer
---@field total integer
---@field points integer
---@field unearned integer

local refunds = {}

local remainders = {} ---@type table<string, Remainder> By order id.

---@param order Order
---@return Remainder
local function remainder_of(order)
  if not remainders[order.id] then
    local left = {
      lines = {}, units = {}, all_units = 0, refund_lines = 0,
      total = order.total, points = order.points or 0, earned = order.earned or 0,
    }
    for _, line in ipairs(order.lines) do
      local units = line.quantity - (line.refunded or 0)
      left.lines[line.sku], left.units[line.sku] = line, units
      left.all_units = left.all_units + units
    end
    for _, refund in ipairs(order.refunds or {}) do
      left.refund_lines = left.refund_lines + math.max(1, #(refund.lines or {}))
      left.total, left.points = left.total - refund.total, left.points - refund.points
      left.earned = left.earned - refund.unearned
    end
    remainders[order.id] = left
  end
  return remainders[order.id]
end

---@param order Order
---@return Quantity[]
function refunds.all_that_is_left(order)
  local rest, units = {}, remainder_of(order).units
  for _, line in ipairs(order.lines) do
    if units[line.sku] > 0 then
      rest[#rest + 1] = { sku = line.sku, quantity = units[line.sku] }
    end
  end
  return rest
end

---Returns what a line's first units cost together, so that no rounding adds up.
---@param line Line
---@param units integer
---@return integer
local function worth(line, units)
  if not line.discount then
    return units * line.unit_price
  end
  return (money.mul_div(line.quantity * line.unit_price - line.discount, units, line.quantity))
end

---@param refund Refund
---@param left Remainder
---@param returned Quantity
---@param restock boolean
local function add_line(refund, left, returned, restock)
  local sku, line = returned.sku, left.lines[returned.sku]
  local before, gone = line.quantity - left.units[sku], goods.is_gone(line)
  local back = { sku = sku, quantity = returned.quantity, group = line.group }
  back.stock = line.stock and restock and not gone
  table.insert(refund.lines, back)
  if gone then
    refund.gone = refund.gone or {}
    table.insert(refund.gone, sku)
  else
    table.insert(refund.ranked, back)
  end
  refund.units = refund.units + returned.quantity
  refund.total = refund.total + worth(line, before + returned.quantity) - worth(line, before)
end

---Works a refund out, and changes nothing.
---@param order Order
---@param returned Quantity[] With distinct SKUs.
---@param total integer Zero if there are lines.
---@param restock boolean
---@return Verdict? refusal
---@return Refund
function refunds.plan(order, returned, total, restock)
  if order.status ~= 'confirmed' then
    return verdicts.wrong_status(order)
  end
  local left, refund = remainder_of(order), { lines = {}, ranked = {}, units = 0, total = total }
  if total > left.total then
    return verdicts.refused('refund_exceeds_order')
  end
  for _, each in ipairs(returned) do
    if each.quantity > (left.units[each.sku] or 0) then
      return verdicts.refused('refund_exceeds_order', each.sku)
    end
    add_line(refund, left, each, restock)
  end
  local takes_all = refund.units == left.all_units or total > 0 and total == left.total
  if not takes_all and left.refund_lines + math.max(1, #returned) > limits.REFUND_LINES then
    return verdicts.refused('out_of_range')
  end

  refund.total = math.min(refund.total, left.total)
  refund.points = math.min(refund.total, left.points)
  local money_kept = left.total - left.points - (refund.total - refund.points)
  refund.unearned = left.earned - math.min(order.earned or 0, money.earned_on(money_kept, order.earn_rate or 0))
  return nil, refund
end

---Gives back what a refund frees.
---@param order Order
---@param refund Refund
---@param sign 1|-1 Whether to do it or to undo it.
function refunds.give_back(order, refund, sign)
  local customer = not order.erased and order.customer or nil
  goods.take(customer, refund.lines, -sign)
  goods.sell(refund.ranked, order.business_date, -sign)
  if customer and refund.points ~= refund.unearned then
    counters.add(customer, sign * (refund.points - refund.unearned))
  end
  if order.coupon and refund.units == remainder_of(order).all_units then
    goods.use(customer, order.coupon, -sign)
  end
end

---Makes a refund part of its order.
---@param order Order
---@param refund Refund
function refunds.note(order, refund)
  local left = remainder_of(order)
  for _, line in ipairs(refund.lines) do
    left.units[line.sku] = left.units[line.sku] - line.quantity
  end
  left.all_units, left.refund_lines = left.all_units - refund.units, left.refund_lines + math.max(1, #refund.lines)
  left.total, left.points = left.total - refund.total, left.points - refund.points
  left.earned = left.earned - refund.unearned
  orders.change(order, left.all_units > 0 and 'confirmed' or 'refunded')
end

---Plans a refund, and makes it.
---@param order Order
---@param returned Quantity[]
---@param total integer
---@param restock boolean
---@return Verdict
function refunds.refund(order, returned, total, restock)
  local refusal, refund = refunds.plan(order, returned, total, restock)
  if refusal then
    return refusal
  end
  refunds.give_back(order, refund, 1)
  refunds.note(order, refund)
  return refund.gone and { event = REFUNDED.event, gone = refund.gone } or REFUNDED
end

return refunds
