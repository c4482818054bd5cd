-- hold: confirms, extends and expires held orders.
--
-- Emits   order.confirmed, order.extended, order.expired
-- Refuses wrong_status; a late confirm also limit_reached, sold_out, insufficient_points

local goods = require('lib.goods')
local keys = require('lib.keys')
local limits = require('lib.limits')
local orders = require('lib.orders')
local outcome = require('lib.outcome')
local view = require('lib.view')
local wire = require('lib.wire')

local hold = {}

---@param order Order
---@param payment_reference string
---@param late boolean
---@return Outcome
function hold.confirm(order, payment_reference, late)
  local was = order.status
  if was == 'confirmed' then
    return orders.unchanged(order)
  elseif was == 'held' then
    goods.hold(order, -1)
  elseif was == 'expired' and late then
    order = wire.unpack_order(wire.pack_order(order)) -- A copy: the check writes on its lines, and may refuse.
    local refusal = goods.check(order.customer, order.lines)
      or not goods.can_pay(order) and outcome.refused('insufficient_points')
    if refusal then
      return refusal
    end
    goods.take(order, 1)
  else
    return outcome.wrong_status(order)
  end
  order.status, order.payment_reference = 'confirmed', payment_reference
  order.expires_at, order.confirmed_at, order.day = 0, view.now, view.head.day
  goods.sell(order)
  return orders.emit('order.confirmed', order, was)
end

---@param order Order
---@param hold_seconds integer
---@return Outcome
function hold.extend(order, hold_seconds)
  if order.status ~= 'held' then
    return outcome.wrong_status(order)
  end
  order.expires_at = math.min(view.now + hold_seconds * 1000, order.created_at + limits.HOLD_MS)
  view.holds[order.id] = order
  return orders.emit('order.extended', order, 'held')
end

---Expires a bounded number of the holds that have run out, oldest first.
function hold.expire_due()
  if view.head.next_expiry == 0 or view.head.next_expiry > view.now then
    return
  end
  local due = redis.call('ZRANGE', keys.expiry, '-inf', view.now, 'BYSCORE', 'LIMIT', '0', limits.EXPIRIES_PER_STEP)
  local budget = limits.EXPIRY_LINE_BUDGET
  for _, id in ipairs(due) do
    if budget <= 0 then
      break
    end
    local order = orders.held(id)
    budget = budget - #order.lines
    orders.release(order, 'expired')
  end
end

return hold
