-- save_item: creates an item, or replaces its definition.
--
-- Emits item.saved

local counters = require('view.counters')
local items = require('view.items')

---@param command { sku: string, definition: Definition }
---@return Verdict
return function(command)
  local sku, definition = command.sku, command.definition
  if items.by_sku[sku] then
    return require('lib.edits')(sku, definition)
  end
  local deletions = counters.get(counters.field('deletions', '', sku))
  definition.life, definition.draw = deletions > 0 and deletions or nil, definition.starts_at
  items.define(sku, definition)
  items.edit_stock(sku).available = definition.initial_stock
  return { event = 'item.saved', item = items.snapshot(sku), created = true }
end
