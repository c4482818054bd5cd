-- line: finds the orders at the front of an item's line, as Redis has it.
--
-- The zset keeps the orders of each quantity apart, so that the first that fits is found at once,
-- however many larger ones are ahead of it.

local keys = require('lib.keys')
local sale = require('lib.sale')
local wait_record = require('lib.wait_record')

local line = {}

---Returns the members of the first orders that the free units are enough for.
---@param item Item One with a line.
---@param length integer
---@return string[]
function line.front(item, length)
  local front, quantities, free = {}, 0, sale.free(item)
  for quantity, orders in ipairs(item.stock.waiting) do
    if orders > 0 and quantity <= free then
      local from, to = wait_record.range(item.sku, quantity)
      for _, member in ipairs(redis.call('ZRANGE', keys.line, from, to, 'BYLEX', 'LIMIT', '0', length)) do
        front[#front + 1] = member
      end
      quantities = quantities + 1
    end
  end
  if quantities > 1 then
    table.sort(front, wait_record.is_ahead)
  end
  return { unpack(front, 1, math.min(length, #front)) }
end

---Returns when the item's next turn is due, if nothing but time stands in its way.
---@param item Item One with a line.
---@return integer?
function line.next_turn(item)
  if not item.definition.active or not sale.owes_a_turn(item) then
    return nil
  end
  local holdable = sale.holdable(item)
  if holdable < math.min(sale.free(item), #item.stock.waiting) then
    local first = holdable > 0 and line.front(item, 1)[1]
    if not first or string.byte(first, #item.sku + 2) > holdable then
      return nil
    end
  end
  return math.max(item.definition.starts_at or 1, 1)
end

---Returns when the item's sale ends, or the first of its early waits, if that is sooner.
---@param item Item One with a line.
---@return integer?
function line.next_ending(item)
  local from, to = wait_record.range(item.sku, wait_record.EARLY)
  local first = redis.call('ZRANGE', keys.line, from, to, 'BYLEX', 'LIMIT', '0', '1')[1]
  if not first then
    return item.definition.ends_at
  end
  local wait_end = sale.waits_from(item.definition) + struct.unpack('>I7', first, #first - 18) * 1000
  return math.min(wait_end, item.definition.ends_at or wait_end)
end

return line
