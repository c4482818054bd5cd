-- wire: orders and items as MessagePack arrays, the form in which they are stored and sent.
-- encode.go and decode.go are the other side. Unset is '' for text, 0 for an order's times,
-- and false for any other number.

---@class Line
---@field sku string
---@field quantity integer
---@field unit_price integer
---@field refunded integer
---@field stocked boolean Whether it took stock.
---@field group string The allowance that it took, or ''.

---@alias Quantity [string, integer] A SKU and a number of units.
---@alias Refund [Quantity[], integer, boolean, string, integer] Lines, amount, restock, reason, time.

---@class Order
---@field id string
---@field version integer
---@field customer string
---@field status string
---@field payment string
---@field total integer
---@field reference string
---@field payment_reference string
---@field created_at integer
---@field expires_at integer
---@field confirmed_at integer
---@field day integer
---@field lines Line[]
---@field refunds Refund[] Never changed in place: earlier events share it.

---@class Item
---@field sku string
---@field definition table The packed fields below, and the name.
---@field price integer
---@field product string
---@field initial_stock integer
---@field unlimited boolean
---@field active boolean
---@field limit integer|false
---@field group string
---@field starts_at integer|false
---@field ends_at integer|false
---@field restock_to integer|false
---@field available integer
---@field held integer
---@field held_unlimited integer
---@field sold integer

local wire = {}

---@param o Order
---@return table
function wire.pack_order(o)
  local lines = {}
  for i = 1, #o.lines do
    local l = o.lines[i]
    lines[i] = { l.sku, l.quantity, l.unit_price, l.refunded, l.stocked, l.group }
  end
  return {
    o.id, o.version, o.customer, o.status, o.payment, o.total, o.reference, o.payment_reference,
    o.created_at, o.expires_at, o.confirmed_at, o.day, lines, o.refunds,
  }
end

---@param o table
---@return Order
function wire.unpack_order(o)
  local lines = {}
  for i, l in ipairs(o[13]) do
    lines[i] = { sku = l[1], quantity = l[2], unit_price = l[3], refunded = l[4], stocked = l[5], group = l[6] }
  end
  return {
    id = o[1], version = o[2], customer = o[3], status = o[4], payment = o[5], total = o[6], reference = o[7],
    payment_reference = o[8], created_at = o[9], expires_at = o[10], confirmed_at = o[11], day = o[12],
    lines = lines, refunds = o[14],
  }
end

---@param item Item
---@return integer[]
function wire.pack_stock(item)
  return { item.available, item.held, item.held_unlimited, item.sold }
end

---@param item Item
---@return table
function wire.pack_item(item)
  return { item.sku, item.definition, wire.pack_stock(item) }
end

---@param sku string
---@param d table The definition.
---@param stock integer[]
---@return Item
function wire.unpack_item(sku, d, stock)
  return {
    sku = sku, definition = d, price = d[2], product = d[3], initial_stock = d[4], unlimited = d[5], active = d[6],
    limit = d[7], group = d[8], starts_at = d[9], ends_at = d[10], restock_to = d[11],
    available = stock[1], held = stock[2], held_unlimited = stock[3], sold = stock[4],
  }
end

---@param definition table
---@return string
function wire.name(definition)
  return definition[1]
end

return wire
