-- view: the shop as this call sees it. It reads each thing from Redis at most once and writes
-- nothing: Redis cannot roll back, so changes wait here until commit.lua stores them all.

local keys = require('lib.keys')
local wire = require('lib.wire')

local view = {
  head = nil, ---@type Head
  now = 0,
  -- What has changed.
  events = {}, ---@type table[]
  new_keys = {}, ---@type string[]
  stock = {}, ---@type table<string, Item>
  old_products = {}, ---@type table<string, string> For each item saved, the product that it had.
  balances = {}, ---@type table<string, integer>
  counts = {}, ---@type table<string, integer>
  units = {}, ---@type table<integer, table<string, integer>> Differences, by day and SKU.
  holds = {}, ---@type table<string, Order|false>
}

local items, stored_balances, stored_counts, used_keys = {}, {}, {}, {}
local payers = '' -- Packed, and not read yet.

---Reads many balances with one command.
---@param customers string[]
function view.fetch_balances(customers)
  if #customers > 0 then
    local found = redis.call('HMGET', keys.points, unpack(customers))
    for i = 1, #customers do
      stored_balances[customers[i]] = found[i] or 0
    end
  end
end

---Has these balances read with one command, once the first is needed. After a sell-out none is.
---@param customers string Packed one after another.
function view.expect_payers(customers)
  payers = customers
end

---Reads whether digests are in either dedup set. view.is_used knows only those read here.
---@param digests string[]
function view.fetch_keys(digests)
  if #digests > 0 then
    local even = redis.call('SMISMEMBER', keys.dedup(0), unpack(digests))
    local odd = redis.call('SMISMEMBER', keys.dedup(1), unpack(digests))
    for i = 1, #digests do
      if even[i] + odd[i] > 0 then
        used_keys[digests[i]] = true
      end
    end
  end
end

---@param digest string
---@return boolean?
function view.is_used(digest)
  return used_keys[digest]
end

---@param digest string
function view.use_key(digest)
  used_keys[digest] = true
  view.new_keys[#view.new_keys + 1] = digest
end

---@param sku string
---@return Item|false
function view.item(sku)
  local item = items[sku]
  if item == nil then
    local definition = redis.call('HGET', keys.items, sku)
    item = definition
      and wire.unpack_item(sku, cmsgpack.unpack(definition), cmsgpack.unpack(redis.call('HGET', keys.stock, sku)))
    items[sku] = item
  end
  return item
end

---Returns an item whose stock is about to change.
---@param sku string
---@return Item
function view.edit_stock(sku)
  local item = items[sku] or view.item(sku)
  view.stock[sku] = item
  return item
end

---Replaces an item's definition, or creates the item with no stock.
---@param sku string
---@param definition table
---@return Item
function view.define(sku, definition)
  local old = view.item(sku)
  view.old_products[sku] = view.old_products[sku] or old and old.product or ''
  items[sku] = wire.unpack_item(sku, definition, old and wire.pack_stock(old) or { 0, 0, 0, 0 })
  return view.edit_stock(sku)
end

---@param customer string
---@return integer
function view.balance(customer)
  local balance = view.balances[customer]
  if not balance then
    if payers ~= '' then
      view.fetch_balances({ cmsgpack.unpack(payers) })
      payers = ''
    end
    balance = tonumber(stored_balances[customer] or redis.call('HGET', keys.points, customer) or 0)
    stored_balances[customer] = balance
  end
  return balance
end

---@param customer string
---@param amount integer
function view.add_points(customer, amount)
  view.balances[customer] = view.balance(customer) + amount
end

---@param customer string
---@param group string
---@return integer
function view.count(customer, group)
  local field = customer .. '\0' .. group
  stored_counts[field] = stored_counts[field] or tonumber(redis.call('HGET', keys.counts, field) or 0)
  return view.counts[field] or stored_counts[field]
end

---@param customer string
---@param group string
---@param units integer
function view.add_count(customer, group, units)
  view.counts[customer .. '\0' .. group] = view.count(customer, group) + units
end

---Counts units towards a day's ranking, if that day is still in the window.
---@param day integer
---@param sku string
---@param units integer
function view.add_units(day, sku, units)
  if day > view.head.day - keys.ranking_days then
    local of_day = view.units[day] or {}
    view.units[day], of_day[sku] = of_day, (of_day[sku] or 0) + units
  end
end

---Records an event, with room for the key and fingerprint of its request.
---@param type string
---@param ... any The event's own fields.
---@return integer index The outcome of the command that caused it.
function view.emit(type, ...)
  local index = #view.events + 1
  view.events[index] = { type, '', 0, ... }
  return index
end

return view
