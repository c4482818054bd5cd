-- edits: gives an item a new definition, without reordering its line.

local items = require('view.items')
local sale = require('lib.sale')

---@param sku string Of an item that exists.
---@param definition Definition It gets the fields that are the rules' own.
---@return Verdict
return function(sku, definition)
  local item = items.by_sku[sku]
  local before = item.definition
  definition.life, definition.draw, definition.drawn = before.life, before.draw, before.drawn
  definition.opened_at = before.opened_at
  if item.stock.waiting then
    definition.opened_at = math.min(sale.waits_from(before), require('view.step').now)
    definition.drawn = before.drawn or sale.has_started(before) or nil
  elseif (definition.starts_at or 0) ~= (before.starts_at or 0) then
    definition.draw, definition.drawn = definition.starts_at, nil
  end
  items.define(sku, definition)
  return { event = 'item.saved', item = items.snapshot(sku) }
end
