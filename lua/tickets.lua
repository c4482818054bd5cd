#!lua flags=no-writes
-- tickets: finds how some orders with tickets are doing, as the last step left them.
--
-- ARGV    an order's id and then its spot, for each
-- Returns { head, packed values }, or {} if a key is lost. The values are a list of items, and then for each
--         order: its status ('' unless it is open), its item's place in that list, expires_at, hold_seconds, place

local heads = require('lib.head')
local items = require('view.items')
local keys = require('lib.keys')
local wait_record = require('lib.wait_record')

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end

local met, numbers = {}, {} -- Each item that an order has, and its place in that list.
local before = {} ---@type table<string, integer> How many members come before a prefix.

---@param sku string
---@return integer
local function number_of(sku)
  if not numbers[sku] then
    met[#met + 1] = items.by_sku[sku]
    numbers[sku] = #met
  end
  return numbers[sku]
end

---Counts the orders of every quantity that are ahead of one.
---@param sku string
---@param own_quantity integer
---@param position string
---@return integer
local function ahead_of(sku, own_quantity, position)
  local ahead = 0
  for quantity, orders in ipairs(items.by_sku[sku].stock.waiting) do
    if quantity == own_quantity then
      local prefix = wait_record.prefix(sku, quantity)
      before[prefix] = before[prefix] or redis.call('ZLEXCOUNT', keys.line, '-', '(' .. prefix)
      ahead = ahead + redis.call('ZRANK', keys.line, prefix .. position) - before[prefix]
    elseif orders > 0 then
      local prefix = wait_record.prefix(sku, quantity)
      ahead = ahead + redis.call('ZLEXCOUNT', keys.line, '[' .. prefix, '(' .. prefix .. position)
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
    local found, sku, quantity, expires_at, hold_seconds, lot = wait_record.glance(record)
    if found == id then
      local place = ahead_of(sku, quantity, wait_record.position(lot, spot)) + 1
      return 'waiting', number_of(sku), expires_at, hold_seconds, place
    end
  end
  local packed = redis.call('HGET', keys.holds, id)
  if not packed then
    return '', 0, 0, 0, 0
  end
  local hold = cmsgpack.unpack(packed)
  return 'held', number_of(hold.lines[1].sku), hold.expires_at, hold.wait.hold_seconds, 0
end

local spots = {}
for i = 2, #ARGV, 2 do
  spots[i / 2] = ARGV[i]
end
local found = {}
for i, record in ipairs(redis.call('HMGET', keys.waits, unpack(spots))) do
  found[i] = cmsgpack.pack(standing(ARGV[2 * i - 1], spots[i], record))
end
return { head_json, cmsgpack.pack(met) .. table.concat(found) }
