-- sale: what follows from an item as it stands. shop/item.go and shop/line.go have the same.

local step = require('view.step')

local sale = {}

---@param definition Definition
---@return boolean
function sale.has_started(definition)
  return not definition.starts_at or step.now >= definition.starts_at
end

---@param definition Definition
---@return boolean
function sale.has_ended(definition)
  return definition.ends_at ~= nil and step.now >= definition.ends_at
end

---@param definition Definition
---@return integer at When the waits of early orders begin to count.
function sale.waits_from(definition)
  return math.max(definition.opened_at or 0, definition.starts_at or 0)
end

---@param item Item
---@return number units That are there to be taken.
function sale.free(item)
  return item.definition.unlimited and math.huge or item.stock.available
end

---@param item Item
---@return number units That max_held allows to be held besides.
function sale.holdable(item)
  local definition, stock = item.definition, item.stock
  if not definition.max_held then
    return math.huge
  end
  return definition.max_held - stock.held - (definition.unlimited and stock.held_unlimited or 0)
end

---Reports whether the free units are enough for an order in the line, so that nobody else may have them.
---@param item Item
---@return boolean
function sale.owes_a_turn(item)
  for quantity, orders in ipairs(item.stock.waiting or {}) do
    if orders > 0 then
      return quantity <= sale.free(item) and not sale.has_ended(item.definition)
    end
  end
  return false
end

return sale
