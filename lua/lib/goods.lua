-- goods: what an order takes and gives back: stock, allowance, points and its place in the ranking.

local outcome = require('lib.outcome')
local view = require('lib.view')

local goods = {}

---@param lines Line[]
---@param group string
---@return integer
local function units_in_group(lines, group)
  local units = 0
  for _, line in ipairs(lines) do
    units = units + (line.group == group and line.quantity or 0)
  end
  return units
end

---Notes on each line what it would take, and refuses if that is not there.
---@param customer string
---@param lines Line[]
---@return Outcome?
function goods.check(customer, lines)
  local limited, short = false, nil
  for i = 1, #lines do
    local line = lines[i]
    local item = view.item(line.sku)
    line.stocked, line.group = not item.unlimited, item.limit and item.group or ''
    limited = limited or item.limit
    short = short or line.stocked and item.available < line.quantity and line.sku
  end
  if limited then
    local wanted = {}
    for _, line in ipairs(lines) do
      local group = line.group
      if group ~= '' then
        wanted[group] = wanted[group] or view.count(customer, group) + units_in_group(lines, group)
        if wanted[group] > view.item(line.sku).limit then
          return outcome.refused('limit_reached', line.sku)
        end
      end
    end
  end
  return short and outcome.refused('sold_out', short) or nil
end

---@param order Order
---@return boolean
function goods.can_pay(order)
  return order.payment ~= 'points' or view.balance(order.customer) >= order.total
end

---@param order Order
---@param amount integer Negative to pay back.
function goods.pay(order, amount)
  if order.payment == 'points' then
    view.add_points(order.customer, -amount)
  end
end

---@param order Order
---@param line Line
---@param units integer Negative to give back.
---@param move_stock boolean
function goods.take_units(order, line, units, move_stock)
  if line.stocked and move_stock then
    local item = view.edit_stock(line.sku)
    item.available = item.available - units
  end
  if line.group ~= '' then
    view.add_count(order.customer, line.group, units)
  end
end

---@param order Order
---@param sign 1|-1 Whether to take or to give back.
function goods.take(order, sign)
  for i = 1, #order.lines do
    local line = order.lines[i]
    goods.take_units(order, line, sign * line.quantity, true)
  end
  goods.pay(order, sign * order.total)
end

---@param order Order
---@param sign 1|-1 Whether the hold starts or ends.
function goods.hold(order, sign)
  for _, line in ipairs(order.lines) do
    local item, count = view.edit_stock(line.sku), line.stocked and 'held' or 'held_unlimited'
    item[count] = item[count] + sign * line.quantity
  end
  view.holds[order.id] = sign > 0 and order
end

---@param order Order
---@param sku string
---@param units integer Negative for a refund.
function goods.sell_units(order, sku, units)
  local item = view.edit_stock(sku)
  item.sold = item.sold + units
  view.add_units(order.day, sku, units)
end

---@param order Order
function goods.sell(order)
  for i = 1, #order.lines do
    local line = order.lines[i]
    goods.sell_units(order, line.sku, line.quantity)
  end
end

return goods
