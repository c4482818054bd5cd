#!lua flags=no-writes
-- tickets: finds how some orders with tickets are doing, as the last step left them.
--
-- ARGV    the orders' ids, and then their spots
-- Returns { head, two packed lists }, or {} if a key is lost. The first has items. The second has for each order
--         its status ('' unless it is open), its item's place in the first, expires_at, hold_seconds and place

local heads = require('lib.head')
local items = require('view.items')
local keys = require('lib.keys')
local wait_record = require('lib.wait_record')

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end

---@class Queue An item's line.
---@field number integer The item's place in the reply.
---@field prefixes table<integer, string> Of the members, for each quantity that somebody waits for.
---@field before table<integer, integer> How many members come before each prefix.

local call, met = redis.call, {}
local queues = {} ---@type table<string, Queue>

---@param sku string
---@return Queue
local function queue_of(sku)
  if not queues[sku] then
    local item = items.by_sku[sku]
    met[#met + 1] = item
    local queue = { number = #met, prefixes = {}, before = {} }
    for quantity, orders in ipairs(item.stock.waiting or {}) do
      if orders > 0 then
        local prefix = wait_record.prefix(sku, quantity)
        queue.prefixes[quantity], queue.before[quantity] = prefix, call('ZLEXCOUNT', keys.line, '-', '(' .. prefix)
      end
    end
    queues[sku] = queue
  end
  return queues[sku]
end

---Counts the orders of every quantity that are ahead of one.
---@param queue Queue
---@param own_quantity integer
---@param position string
---@return integer
local function ahead_of(queue, own_quantity, position)
  local ahead = 0
  for quantity, prefix in pairs(queue.prefixes) do
    if quantity == own_quantity then
      ahead = ahead + call('ZRANK', keys.line, prefix .. position) - queue.before[quantity]
    else
      ahead = ahead + call('ZLEXCOUNT', keys.line, '[' .. prefix, '(' .. prefix .. position)
    end
  end
  return ahead
end

---@param id string
---@param spot string
---@param record string|false What the spot has.
---@return string status
---@return integer ...
local function standing(id, spot, record)
  if record then
    local found, sku, quantity, expires_at, hold_seconds, lot, rest = wait_record.glance(record)
    if found == id then
      local queue = queue_of(sku)
      local place = ahead_of(queue, quantity, wait_record.position(lot, spot)) + 1
      return 'waiting', queue.number, expires_at, hold_seconds, place, rest and rest.seconds or 0
    end
  end
  local packed = call('HGET', keys.holds, id)
  if not packed then
    return '', 0, 0, 0, 0, 0
  end
  local hold = cmsgpack.unpack(packed)
  return 'held', queue_of(hold.lines[1].sku).number, hold.expires_at, hold.wait.hold_seconds, 0, hold.wait.seconds or 0
end

local count, found = #ARGV / 2, {}
for i, record in ipairs(call('HMGET', keys.waits, unpack(ARGV, count + 1))) do
  local n = 6 * i
  found[n - 5], found[n - 4], found[n - 3], found[n - 2], found[n - 1], found[n] =
    standing(ARGV[i], ARGV[count + i], record)
end
return { head_json, cmsgpack.pack(met) .. cmsgpack.pack(found) }
