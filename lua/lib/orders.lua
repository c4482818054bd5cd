-- orders: finds the order that a command is about, and notes its changes.
--
-- Redis has open holds only. A finished order comes with the command, as the ledger had it.
-- Changing one claims its id and version in the dedup set, so two requests that read the same
-- version cannot both act on it.

local call = require('lib.call')
local dedup = require('view.dedup')
local goods = require('lib.goods')
local holds = require('view.holds')
local keys = require('lib.keys')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local orders = {}

local claims = {} ---@type table<string, string> For orders brought along and not yet changed.

---Go makes the order's next event out of the packed form, so that goes into the minutes.
---@param order Order
---@param packed string
---@return Order
local function open(order, packed)
  holds.known[order.id] = order
  step.orders[#step.orders + 1] = packed
  return order
end

---@param id string
---@return Order?
function orders.held(id)
  local packed = redis.call('HGET', keys.holds, id)
  return packed and open(cmsgpack.unpack(packed), packed) or nil
end

---@param request integer
---@return Order?
local function brought_along(request)
  local read = call.brought(request)
  if not read or read.epoch ~= step.head.epoch or read.period ~= step.head.period then
    return nil
  end
  local order = cmsgpack.unpack(read.order)
  local claim = 'claim:' .. order.id .. order.version -- Longer than any key's digest.
  dedup.fetch({ claim })
  if order.status == 'held' or dedup.used[claim] then
    return nil
  end
  claims[order.id] = claim
  return open(order, read.order)
end

---Notes that an order gets one more event.
---@param order Order
---@param status string Its status afterwards.
function orders.change(order, status)
  if claims[order.id] then
    dedup.add(claims[order.id])
    claims[order.id] = nil
  end
  if order.status == 'held' then
    holds.changed[order.id] = status == 'held' and order
  end
  order.status, order.version = status, order.version + 1
end

---Ends a hold, and gives back what it took.
---@param order Order
---@param status 'cancelled'|'expired'
function orders.release(order, status)
  goods.hold(order.lines, -1)
  goods.take(order.customer, order.lines, -1)
  goods.pay_back(order, order.total)
  orders.change(order, status)
end

---@param order Order
function orders.expire(order)
  orders.release(order, 'expired')
  step.record({ event = 'order.expired', unasked = true, order = order.id })
end

---Makes a rule out of one that is about an order. A hold that has run out expires first, so that
---no answer depends on how far the regular expiry has got.
---@param rule fun(order: Order, command: table): Verdict
---@return Rule
function orders.rule(rule)
  return function(command, request)
    local order = holds.known[command.order] or orders.held(command.order) or brought_along(request)
    if not order then
      return verdicts.ASK_FOR_ORDER
    end
    step.lines = step.lines + #order.lines
    if order.status == 'held' and step.now >= order.expires_at then
      orders.expire(order)
    end
    return rule(order, command)
  end
end

return orders
