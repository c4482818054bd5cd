-- adjust: what a seller does by hand: saves an item, corrects its stock, moves a balance.
--
-- Emits   item.saved, stock.adjusted, points.adjusted
-- Refuses item_not_found, stock_changed, out_of_range, insufficient_points

local limits = require('lib.limits')
local outcome = require('lib.outcome')
local view = require('lib.view')
local wire = require('lib.wire')

local adjust = {}

---@param sku string
---@param definition table
---@return Outcome
function adjust.save_item(sku, definition)
  local created = not view.item(sku)
  local item = view.define(sku, definition)
  if created then
    item.available = item.initial_stock
  end
  return view.emit('item.saved', wire.pack_item(item), created)
end

---@param sku string
---@param delta integer
---@param reason string
---@return Outcome
function adjust.add_stock(sku, delta, reason)
  local item = view.edit_stock(sku)
  item.available = item.available + delta
  return view.emit('stock.adjusted', wire.pack_item(item), delta, reason)
end

---@param sku string
---@param add integer
---@param set integer|false
---@param expect integer|false
---@param reason string
---@return Outcome
function adjust.stock(sku, add, set, expect, reason)
  local item = view.item(sku)
  if not item then
    return outcome.refused('item_not_found', sku)
  end
  local shelf = item.available + item.held
  local delta = set and set - shelf or add
  if item.unlimited then
    return outcome.refused('out_of_range', sku)
  elseif expect and expect ~= shelf then
    return outcome.refused('stock_changed', sku)
  elseif item.available + delta < 0 or delta > 0 and shelf + delta > limits.STOCK then
    return outcome.refused('out_of_range', sku)
  end
  return adjust.add_stock(sku, delta, reason)
end

---@param customer string
---@param amount integer
---@param reason string
---@return Outcome
function adjust.points(customer, amount, reason)
  local points = view.balance(customer) + amount
  if points < 0 then
    return outcome.refused('insufficient_points')
  elseif amount > 0 and points > limits.BALANCE then
    return outcome.refused('out_of_range')
  end
  view.add_points(customer, amount)
  return view.emit('points.adjusted', customer, points, amount, reason)
end

return adjust
