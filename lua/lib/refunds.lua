-- refunds: gives back some units of a sale, at the price paid. Go writes the refund itself, so all
-- that is kept here is what a further one in the same call must know.

local goods = require('lib.goods')
local limits = require('lib.limits')
local orders = require('lib.orders')
local verdicts = require('lib.verdicts')

local REFUNDED = { event = 'order.refunded' }

---@class Remainder What an order has not had refunded.
---@field lines table<string, Line> By SKU.
---@field units table<string, integer> By SKU.
---@field all_units integer
---@field refund_lines integer Of its refunds so far.

local refunds = {}

local remainders = {} ---@type table<string, Remainder> By order id.

---@param order Order
---@return Remainder
local function remainder_of(order)
  if not remainders[order.id] then
    local left = { lines = {}, units = {}, all_units = 0, refund_lines = 0 }
    for _, line in ipairs(order.lines) do
      local units = line.quantity - (line.refunded or 0)
      left.lines[line.sku], left.units[line.sku] = line, units
      left.all_units = left.all_units + units
    end
    for _, refund in ipairs(order.refunds or {}) do
      left.refund_lines = left.refund_lines + #refund.lines
    end
    remainders[order.id] = left
  end
  return remainders[order.id]
end

---@param order Order
---@return Quantity[]
function refunds.all_that_is_left(order)
  local rest = {}
  for sku, units in pairs(remainder_of(order).units) do
    if units > 0 then
      rest[#rest + 1] = { sku = sku, quantity = units }
    end
  end
  return rest
end

---@param order Order A confirmed one.
---@param returned Quantity[] With distinct SKUs.
---@param restock boolean
---@return Verdict
function refunds.refund(order, returned, restock)
  local left = remainder_of(order)
  local lines, units, amount = {}, 0, 0
  for i, each in ipairs(returned) do
    local line = left.lines[each.sku]
    if not line or each.quantity > left.units[each.sku] then
      return verdicts.refused('refund_exceeds_order', each.sku)
    end
    lines[i] = { sku = each.sku, quantity = each.quantity, stock = line.stock and restock, group = line.group }
    units, amount = units + each.quantity, amount + each.quantity * line.unit_price
  end
  if units < left.all_units and left.refund_lines + #returned > limits.REFUND_LINES then
    return verdicts.refused('out_of_range')
  end

  for _, each in ipairs(returned) do
    left.units[each.sku] = left.units[each.sku] - each.quantity
  end
  left.all_units, left.refund_lines = left.all_units - units, left.refund_lines + #returned
  goods.take(order.customer, lines, -1)
  goods.sell(lines, order.business_date, -1)
  goods.pay_back(order, amount)
  orders.change(order, left.all_units > 0 and 'confirmed' or 'refunded')
  return REFUNDED
end

return refunds
