-- turns: holds free units for the orders at the front of each line that has a turn due.
--
-- Emits order.held, and order.left for one whose wait has run out

local goods = require('lib.goods')
local items = require('view.items')
local keys = require('lib.keys')
local limits = require('lib.limits')
local line = require('lib.line')
local orders = require('lib.orders')
local sale = require('lib.sale')
local step = require('view.step')
local wait_record = require('lib.wait_record')
local waits = require('view.waits')

---@return Item[]
local function due_items()
  local due = {}
  for _, sku in ipairs(redis.call('ZRANGE', keys.turns, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', '256')) do
    local item = items.by_sku[sku]
    if sale.has_ended(item.definition) then
      step.lined[sku] = true -- The next commit takes it off the list.
    elseif #due < limits.FRONTS_PER_STEP then
      due[#due + 1] = item
    end
  end
  return due
end

---@param order Order
---@param item Item
local function give_turn(order, item)
  local held = {}
  for name, value in pairs(order.lines[1]) do
    held[name] = value
  end
  held.stock = not item.definition.unlimited
  orders.change(order, 'held')
  order.lines, order.expires_at, order.wait.turn_at = { held }, step.now + order.wait.hold_seconds * 1000, step.now
  goods.take(nil, order.lines, 1)
  goods.hold(order.lines, 1)
  item.stock.turns = (item.stock.turns or 0) + 1
  step.record({ event = 'order.held', unasked = true, order = order.id, lines = order.lines })
end

---@param may_depart boolean Whether the outbox has room for waits that end.
return function(may_depart)
  local due = due_items()
  for _, item in ipairs(due) do
    local length = math.min(math.floor(limits.TURNS_PER_STEP / #due), sale.free(item), sale.holdable(item))
    for _, member in ipairs(line.front(item, length)) do
      local order = waits.open(wait_record.spot_of(member))
      local quantity = order.lines[1].quantity
      step.lines = step.lines + 1
      if orders.has_run_out(order) then
        if not may_depart then
          break
        end
        orders.expire(order)
      elseif quantity <= sale.free(item) then -- Otherwise a smaller order may overtake it.
        if quantity > sale.holdable(item) then
          break
        end
        give_turn(order, item)
      end
    end
  end
end
