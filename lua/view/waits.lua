-- waits: the waiting orders, by spot: one customer in one item's line.

local holds = require('view.holds')
local items = require('view.items')
local keys = require('lib.keys')
local limits = require('lib.limits')
local step = require('view.step')
local wait_record = require('lib.wait_record')

local waits = {
  left = {}, ---@type table<string, Order> By spot, those that Redis must drop.
  joined = {}, ---@type table<string, Order> By spot.
  loaded = nil, ---@type Additions? What a load has in place of joined.
}

local spots = {} ---@type table<string, string> By order id.

step.waits, step.lined = {}, step.lined or {}

---@param spot string
---@return boolean
function waits.is_taken(spot)
  return waits.joined[spot] ~= nil or not waits.left[spot] and redis.call('HEXISTS', keys.waits, spot) == 1
end

---Returns the order that had a spot before this call, as it stands now.
---@param spot string
---@return Order?
function waits.open(spot)
  local record = redis.call('HGET', keys.waits, spot)
  if not record then
    return nil
  end
  local order = wait_record.unpack(record)
  if not holds.known[order.id] then
    holds.known[order.id], spots[order.id] = order, spot
    step.waits[#step.waits + 1] = record
  end
  return holds.known[order.id]
end

---@param order Order
---@param sign 1|-1
local function count(order, sign)
  local line = order.lines[1]
  local stock = items.edit_stock(line.sku)
  if not stock.waiting then
    stock.waiting = {}
    for quantity = 1, limits.WAIT_QUANTITY do
      stock.waiting[quantity] = 0
    end
  end
  stock.waiting[line.quantity] = stock.waiting[line.quantity] + sign
  if sign < 0 and math.max(unpack(stock.waiting)) == 0 then
    stock.waiting = nil
  end
  step.lined[line.sku] = true
end

---@param order Order
---@param spot string
function waits.join(order, spot)
  holds.known[order.id], spots[order.id] = order, spot
  waits.joined[spot] = order
  count(order, 1)
end

---@param order Order One that has joined or been opened in this call.
function waits.leave(order)
  local spot = spots[order.id]
  if waits.joined[spot] then
    waits.joined[spot] = nil
  else
    waits.left[spot] = order
  end
  count(order, -1)
end

return waits
