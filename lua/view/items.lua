-- items: definitions and stock.

local keys = require('lib.keys')
local step = require('view.step')

local items = {
  changed = {}, ---@type table<string, Item>
  saved = {}, ---@type table<string, Definition|false> For each item saved or deleted, what Redis has.
  deleted = {}, ---@type table<string, true> Even if they were made again.
}

---@param found table<string, Item|false>
---@param sku string
---@return Item|false
local function read(found, sku)
  local definition = redis.call('HGET', keys.items, sku)
  local item = false
  if definition then
    local stock = redis.call('HGET', keys.stock, sku)
    item = { sku = sku, definition = cmsgpack.unpack(definition), stock = cmsgpack.unpack(stock) }
  end
  found[sku] = item
  return item
end

---Looking a SKU up reads it, the first time. It gives false if there is no such item.
---@type table<string, Item|false>
items.by_sku = setmetatable({}, { __index = read })

---Returns the stock of an item, to be changed.
---@param sku string
---@return Stock
function items.edit_stock(sku)
  local item = items.by_sku[sku]
  items.changed[sku] = item
  return item.stock
end

---@param sku string
local function note_edit(sku)
  if items.saved[sku] == nil then
    items.saved[sku] = items.by_sku[sku] and items.by_sku[sku].definition
  end
  step.edits = step.edits + 1
end

---@param sku string
function items.delete(sku)
  note_edit(sku)
  items.by_sku[sku], items.changed[sku], items.deleted[sku] = false, nil, true
end

---Replaces an item's definition, or creates the item with no stock.
---@param sku string
---@param definition Definition
function items.define(sku, definition)
  local item = items.by_sku[sku]
  note_edit(sku)
  if not item then
    item = { sku = sku, stock = { available = 0, held = 0, held_unlimited = 0, sold = 0 } }
    items.by_sku[sku] = item
  end
  items.changed[sku] = item
  item.definition = definition
end

---Returns an item as it is now, for a verdict.
---@param sku string
---@return Item
function items.snapshot(sku)
  local item, stock = items.by_sku[sku], {}
  for name, count in pairs(item.stock) do
    stock[name] = type(count) == 'table' and { unpack(count) } or count
  end
  return { sku = sku, definition = item.definition, stock = stock }
end

return items
