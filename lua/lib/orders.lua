-- orders: finds the order that a command is about, and notes its changes.
--
-- Redis finds only holds by their ids. Any other order comes with the command, as the ledger had it.
-- A waiting one leads to its spot. Changing a finished one claims its id and version in the dedup
-- set, so two requests that read the same version cannot both act on it.

local call = require('lib.call')
local counters = require('view.counters')
local dedup = require('view.dedup')
local goods = require('lib.goods')
local holds = require('view.holds')
local items = require('view.items')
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

---@param id string
---@param request integer
---@return Order?
local function brought_along(id, request)
  local read, head = call.brought(request), step.head
  if read and read.spot then
    require('view.waits').open(read.spot)
    return holds.known[id]
  elseif not read or read.epoch ~= head.epoch or read.period ~= head.period or read.erasure ~= head.last_erasure then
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

---Returns when an order's hold began, unless it never had its turn.
---@param order Order
---@return integer?
function orders.held_at(order)
  if order.wait then
    return order.wait.turn_at
  end
  return order.created_at
end

---Notes that an order gets one more event.
---@param order Order
---@param status string Its status afterwards.
function orders.change(order, status)
  if claims[order.id] then
    dedup.add(claims[order.id])
    claims[order.id] = nil
  end
  if order.status == 'waiting' then
    require('view.waits').leave(order)
  end
  if order.status == 'held' or status == 'held' then
    holds.changed[order.id] = status == 'held' and order
  end
  order.status, order.version = status, order.version + 1
end

---Ends a wait or a hold, and gives back what it took.
---@param order Order
---@param status 'cancelled'|'expired'
function orders.release(order, status)
  if order.status == 'held' then
    goods.hold(order.lines, -1)
  end
  goods.take(order.customer, order.lines, -1)
  if order.points then
    counters.add(order.customer, order.points)
  end
  if order.coupon then
    goods.use(order.customer, order.coupon, -1)
  end
  orders.change(order, status)
end

---@param order Order One that waits.
---@return integer
local function wait_end(order)
  local seconds, definition = order.wait.seconds, items.by_sku[order.lines[1].sku].definition
  return seconds and require('lib.sale').waits_from(definition) + seconds * 1000 or order.expires_at
end

---@param order Order
---@return boolean
function orders.has_run_out(order)
  if order.status == 'waiting' then
    return step.now >= wait_end(order) or require('lib.sale').has_ended(items.by_sku[order.lines[1].sku].definition)
  end
  return order.status == 'held' and step.now >= order.expires_at
end

---@param order Order
function orders.expire(order)
  local event = order.status == 'waiting' and 'order.left' or 'order.expired'
  local expires_at = order.status == 'waiting' and wait_end(order) or nil
  orders.release(order, 'expired')
  step.record({ event = event, unasked = true, order = order.id, expires_at = expires_at })
end

---Makes a rule out of one that is about an order. One that has run out expires first, so that no
---answer depends on how far upkeep has got.
---@param rule fun(order: Order, command: table): Verdict
---@return Rule
function orders.rule(rule)
  return function(command, request)
    local id = command.order
    local order = holds.known[id] or orders.held(id) or brought_along(id, request)
    if not order then
      return verdicts.ASK_FOR_ORDER
    elseif order.customer == step.barred then
      return verdicts.ASK_LATER
    end
    step.lines = step.lines + #order.lines
    if orders.has_run_out(order) then
      if order.status == 'held' and call.paused.holds then
        return verdicts.ASK_LATER
      end
      orders.expire(order)
    end
    return rule(order, command)
  end
end

return orders
