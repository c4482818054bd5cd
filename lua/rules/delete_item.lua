-- delete_item: takes an item out of sale, lists and rankings.
--
-- Emits   item.deleted
-- Refuses item_not_found, in_use

local counters = require('view.counters')
local items = require('view.items')
local ranking = require('view.ranking')
local verdicts = require('lib.verdicts')

---@param command { sku: string }
---@return Verdict
return function(command)
  local sku = command.sku
  local item = items.by_sku[sku]
  if not item then
    return verdicts.refused('item_not_found', sku)
  elseif item.stock.held + item.stock.held_unlimited > 0 or item.stock.waiting then
    return verdicts.refused('in_use', sku)
  end
  items.delete(sku)
  ranking.forget(sku)
  counters.add(counters.field('deletions', '', sku), 1)
  return { event = 'item.deleted', delta = 0 - item.stock.available }
end
