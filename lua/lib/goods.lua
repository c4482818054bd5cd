-- goods: what an order takes and gives back: stock, allowance, points, a coupon and its place in the ranking.

local counters = require('view.counters')
local items = require('view.items')
local ranking = require('view.ranking')
local verdicts = require('lib.verdicts')

local goods = {}

---Returns a line that takes what its item would take now.
---@param sku string
---@param quantity integer
---@param unit_price integer
---@return Line
function goods.line(sku, quantity, unit_price)
  local definition = items.by_sku[sku].definition
  local line = { sku = sku, quantity = quantity, unit_price = unit_price, stock = not definition.unlimited }
  line.life = definition.life
  if definition.limit_per_customer then
    line.group = definition.limit_group
  end
  return line
end

---Reports whether a line's item has been deleted, even if another has its SKU now.
---@param line Line
---@return boolean
function goods.is_gone(line)
  local item = items.by_sku[line.sku]
  return not item or item.definition.life ~= line.life
end

---@param customer string
---@param lines Line[]
---@return Verdict? refusal
local function check_allowance(customer, lines)
  local wanted = {}
  for _, line in ipairs(lines) do
    if line.group then
      wanted[line.group] = (wanted[line.group] or 0) + line.quantity
    end
  end
  for _, line in ipairs(lines) do
    if line.group then
      local has = counters.get(counters.field('allowance', customer, line.group))
      if has + wanted[line.group] > items.by_sku[line.sku].definition.limit_per_customer then
        return verdicts.refused('limit_reached', line.sku)
      end
    end
  end
end

---@param item Item
---@param units_to_hold integer?
---@return boolean
local function must_wait(item, units_to_hold)
  local sale = require('lib.sale')
  return sale.owes_a_turn(item) or units_to_hold ~= nil and units_to_hold > sale.holdable(item)
end

---Refuses lines whose allowance or stock is not there, or whose units are owed to those who wait.
---@param customer string
---@param lines Line[]
---@param holding any Whether they are for a new hold.
---@return Verdict? refusal
function goods.check(customer, lines, holding)
  local limited, short, owed = false, nil, nil
  for i = #lines, 1, -1 do -- Backwards, to end on the first that is short.
    local line = lines[i]
    local item = items.by_sku[line.sku]
    local stock = item.stock
    if line.group then
      limited = true
    end
    if line.stock and stock.available < line.quantity then
      short = line.sku
    elseif (stock.waiting or holding and item.definition.max_held) and must_wait(item, holding and line.quantity) then
      owed = line.sku
    end
  end
  local refusal = limited and check_allowance(customer, lines)
  if refusal then
    return refusal
  elseif short then
    return verdicts.refused('sold_out', short)
  elseif owed then
    return verdicts.refused('must_wait', owed)
  end
end

---Takes points from a balance, or refuses.
---@param customer string
---@param points integer Above zero.
---@return Verdict? refusal
function goods.spend(customer, points)
  local left = counters.get(customer) - points
  if left < 0 then
    return verdicts.refused('insufficient_points')
  end
  counters.changed[customer] = left
end

---Adds to a balance what there is room for.
---@param customer string
---@param points integer
---@return integer earned
function goods.earn(customer, points)
  local earned = math.max(0, math.min(points, require('lib.limits').BALANCE - counters.get(customer)))
  counters.add(customer, earned)
  return earned
end

---Takes a use of a coupon.
---@param customer string? Nil for one who is erased.
---@param code string
---@param sign 1|-1 Whether to take or to give back.
function goods.use(customer, code, sign)
  counters.add(counters.field('uses', '', code), sign)
  if customer then
    counters.add(counters.field('own_uses', customer, code), sign)
  end
end

---Takes the stock and allowance of lines.
---@param customer string? Nil to leave allowances alone.
---@param lines Line[]
---@param sign 1|-1 Whether to take or to give back.
function goods.take(customer, lines, sign)
  for i = 1, #lines do
    local line = lines[i]
    if line.stock then
      local stock = items.edit_stock(line.sku)
      stock.available = stock.available - sign * line.quantity
    end
    if line.group and customer then
      counters.add(counters.field('allowance', customer, line.group), sign * line.quantity)
    end
  end
end

---Counts lines as held.
---@param lines Line[]
---@param sign 1|-1 Whether the hold starts or ends.
function goods.hold(lines, sign)
  for i = 1, #lines do
    local line = lines[i]
    local stock, count = items.edit_stock(line.sku), line.stock and 'held' or 'held_unlimited'
    stock[count] = stock[count] + sign * line.quantity
  end
end

---Counts lines as sold on a day.
---@param lines Line[]
---@param day integer
---@param sign 1|-1 Whether they are sold or refunded.
function goods.sell(lines, day, sign)
  for i = 1, #lines do
    local line = lines[i]
    local stock, units = items.edit_stock(line.sku), sign * line.quantity
    stock.sold = stock.sold + units
    ranking.add(day, line.sku, units)
  end
end

return goods
