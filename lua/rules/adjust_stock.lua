-- adjust_stock: sets an item's shelf count, or adds to it.
--
-- Emits   stock.adjusted
-- Refuses item_not_found, stock_changed, out_of_range

local items = require('view.items')
local limits = require('lib.limits')
local verdicts = require('lib.verdicts')

---@param command { sku: string, add: integer, set: integer?, expect: integer? }
---@return Verdict
return function(command)
  local sku = command.sku
  local item = items.by_sku[sku]
  if not item then
    return verdicts.refused('item_not_found', sku)
  end
  local shelf = item.stock.available + item.stock.held
  local delta = command.set and command.set - shelf or command.add
  if item.definition.unlimited then
    return verdicts.refused('out_of_range', sku)
  elseif command.expect and command.expect ~= shelf then
    return verdicts.refused('stock_changed', sku)
  elseif item.stock.available + delta < 0 and shelf + delta >= 0 then
    return { refusal = { code = 'out_of_range', sku = sku, cause = 'below_held', held = item.stock.held } }
  elseif item.stock.available + delta < 0 then
    return verdicts.refused('out_of_range', sku)
  elseif delta > 0 and shelf + delta > limits.STOCK then
    return verdicts.refused('out_of_range', sku)
  end
  local stock = items.edit_stock(sku)
  stock.available = stock.available + delta
  return { event = 'stock.adjusted', item = items.snapshot(sku), delta = delta }
end
