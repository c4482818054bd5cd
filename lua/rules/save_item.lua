-- save_item: creates an item, or replaces its definition.
--
-- Emits item.saved

local counters = require('view.counters')
local items = require('view.items')
local verdicts = require('lib.verdicts')

---@param command table
---@param had Definition
---@return boolean
local function drops_a_term(command, had)
  for _, name in ipairs({ 'starts_at', 'line_opens_at', 'max_held', 'limit_per_customer' }) do
    if had[name] and not command.definition[name] then
      return true
    end
  end
  return had.limit_group ~= command.sku and not command.group_given
end

---@param command { sku: string, definition: Definition, group_given: boolean?, only_create: boolean? }
---@return Verdict
return function(command)
  local sku, definition = command.sku, command.definition
  local item = items.by_sku[sku]
  if item and command.only_create then
    return verdicts.refused('already_exists', sku)
  elseif item and item.stock.waiting and drops_a_term(command, item.definition) then
    return verdicts.refused_because('in_use', 'drops_a_term', sku)
  elseif item then
    return require('lib.edits')(sku, definition)
  end
  local deletions = counters.get(counters.field('deletions', '', sku))
  definition.life, definition.draw = deletions > 0 and deletions or nil, definition.starts_at
  items.define(sku, definition)
  items.edit_stock(sku).available = definition.initial_stock
  return { event = 'item.saved', item = items.snapshot(sku), created = true }
end
