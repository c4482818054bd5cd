-- orders: finds the order that a command is about, and records its changes.
--
-- Redis holds open holds only. A finished order comes with the command, as the ledger had it.
-- Changing one claims its id and version in the dedup set, so two requests that read the same
-- version cannot both act on it.

local goods = require('lib.goods')
local keys = require('lib.keys')
local outcome = require('lib.outcome')
local view = require('lib.view')
local wire = require('lib.wire')

---@alias Target [string, table|false, integer, integer] An id; the order as read, and the epoch and period of the read.

local orders = {}

local known = {} ---@type table<string, Order>
local claims = {} ---@type table<string, string> For orders brought along and not yet changed.

---@param id string
---@return Order?
function orders.held(id)
  local stored = redis.call('HGET', keys.holds, id)
  known[id] = stored and wire.unpack_order(cmsgpack.unpack(stored)) or nil
  return known[id]
end

---@param target Target
---@return Order?
local function brought_along(target)
  local id, read, epoch, period = unpack(target)
  if not read or epoch ~= view.head.epoch or period ~= view.head.period then
    return nil
  end
  local order = wire.unpack_order(read)
  local claim = 'claim:' .. id .. order.version -- Longer than any key's digest.
  view.fetch_keys({ claim })
  if order.status == 'held' or view.is_used(claim) then
    return nil
  end
  known[id], claims[id] = order, claim
  return order
end

---Emits an event for an order that has just changed.
---@param type string
---@param order Order
---@param was string Its status before, or '' if it is new.
---@return Outcome
function orders.emit(type, order, was)
  if was ~= '' and claims[order.id] then
    view.use_key(claims[order.id])
    claims[order.id] = nil
  end
  order.version, known[order.id] = order.version + 1, order
  return view.emit(type, wire.pack_order(order), was)
end

---Ends a hold, and gives back what it took.
---@param order Order
---@param status 'cancelled'|'expired'
---@return Outcome
function orders.release(order, status)
  goods.hold(order, -1)
  goods.take(order, -1)
  order.status = status
  return orders.emit('order.' .. status, order, 'held')
end

---Makes a command's handler out of a rule about one order. A hold that has run out expires
---first, so that no answer depends on how far the regular expiry has got.
---@param rule fun(order: Order, ...): Outcome
---@return fun(target: Target, ...): Outcome
function orders.rule(rule)
  return function(target, ...)
    local order = known[target[1]] or orders.held(target[1]) or brought_along(target)
    if not order then
      return outcome.ask_ledger('order')
    end
    if order.status == 'held' and view.now >= order.expires_at then
      orders.release(order, 'expired')
    end
    return rule(order, ...)
  end
end

---@param order Order
---@return Outcome
function orders.unchanged(order)
  return { 'order', wire.pack_order(order) }
end

return orders
