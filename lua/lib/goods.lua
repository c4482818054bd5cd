-- goods: what an order takes and gives back: stock, allowance, points and its place in the ranking.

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
  if definition.limit_per_customer then
    line.group = definition.limit_group
  end
  return line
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

---Refuses lines whose allowance or stock is not there.
---@param customer string
---@param lines Line[]
---@return Verdict? refusal
function goods.check(customer, lines)
  local limited, short = false, nil
  for i = #lines, 1, -1 do -- Backwards, to end on the first that is short.
    local line = lines[i]
    if line.group then
      limited = true
    end
    if line.stock and items.by_sku[line.sku].stock.available < line.quantity then
      short = line.sku
    end
  end
  local refusal = limited and check_allowance(customer, lines)
  if refusal then
    return refusal
  elseif short then
    return verdicts.refused('sold_out', short)
  end
end

---Takes a total from a balance, or refuses.
---@param customer string
---@param total integer
---@return Verdict? refusal
function goods.spend(customer, total)
  local left = counters.get(customer) - total
  if left < 0 then
    return verdicts.refused('insufficient_points')
  end
  counters.changed[customer] = left
end

---@param order Order
---@param amount integer
function goods.pay_back(order, amount)
  if order.payment == 'points' then
    counters.add(order.customer, amount)
  end
end

---Takes the stock and allowance of lines.
---@param customer string
---@param lines Line[]
---@param sign 1|-1 Whether to take or to give back.
function goods.take(customer, lines, sign)
  for i = 1, #lines do
    local line = lines[i]
    if line.stock then
      local stock = items.edit_stock(line.sku)
      stock.available = stock.available - sign * line.quantity
    end
    if line.group then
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
