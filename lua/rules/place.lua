-- place: takes stock, allowance and points for a cart, or refuses it whole.
--
-- Emits   order.confirmed, or order.held if hold_seconds is not 0
-- Refuses item_not_found, not_on_sale, limit_reached, sold_out, out_of_range, price_changed,
--         insufficient_points, in that order

local goods = require('lib.goods')
local limits = require('lib.limits')
local orders = require('lib.orders')
local outcome = require('lib.outcome')
local view = require('lib.view')

local NO_REFUNDS = {}

---@param item Item
---@return boolean
local function on_sale(item)
  return item.active and view.now >= (item.starts_at or view.now) and view.now < (item.ends_at or math.huge)
end

---@param id string
---@param customer string
---@param cart Quantity[] With distinct SKUs.
---@param payment 'points'|'external'
---@param hold_seconds integer
---@param expected_total integer|false
---@param reference string
---@return Outcome
return function(id, customer, cart, payment, hold_seconds, expected_total, reference)
  local lines, total, closed = {}, 0, nil
  for i = 1, #cart do
    local sku, quantity = cart[i][1], cart[i][2]
    local item = view.item(sku)
    if not item then
      return outcome.refused('item_not_found', sku)
    end
    closed = closed or not on_sale(item) and sku
    lines[i] = { sku = sku, quantity = quantity, unit_price = item.price, refunded = 0, stocked = false, group = '' }
    total = total + quantity * item.price
  end
  local refusal = closed and outcome.refused('not_on_sale', closed) or goods.check(customer, lines)
  if refusal then
    return refusal
  end

  ---@type Order
  local order = {
    id = id, version = 0, customer = customer, status = '', payment = payment, total = total,
    reference = reference, payment_reference = '', created_at = view.now, expires_at = 0, confirmed_at = 0,
    day = view.head.day, lines = lines, refunds = NO_REFUNDS,
  }
  if total > limits.AMOUNT then
    return outcome.refused('out_of_range')
  elseif expected_total and expected_total ~= total then
    return outcome.refused('price_changed')
  elseif not goods.can_pay(order) then
    return outcome.refused('insufficient_points')
  end

  goods.take(order, 1)
  if hold_seconds > 0 then
    order.status, order.expires_at = 'held', view.now + hold_seconds * 1000
    goods.hold(order, 1)
    return orders.emit('order.held', order, '')
  end
  order.status, order.confirmed_at = 'confirmed', view.now
  goods.sell(order)
  return orders.emit('order.confirmed', order, '')
end
