-- save_item: creates an item, or replaces its definition.
--
-- Emits item.saved

local items = require('view.items')

---@param command { sku: string, definition: Definition }
---@return Verdict
return function(command)
  local created = not items.by_sku[command.sku]
  items.define(command.sku, command.definition)
  if created then
    items.edit_stock(command.sku).available = command.definition.initial_stock
  end
  return { event = 'item.saved', item = items.snapshot(command.sku), created = created }
end
