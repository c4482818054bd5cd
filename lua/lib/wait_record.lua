-- wait_record: how Redis keeps a waiting order. wait_record.go has the same.
--
-- A million may wait, so the record is by position, in half the bytes. What few orders have follows
-- it by name, as any field that is added must.

local wait_record = {}

local named = {} -- The part by name. It is nearly always empty, so records share the table.

---@param order Order
---@return string
function wait_record.pack(order)
  local line, in_points = order.lines[1], order.payment == 'points'
  local packed = cmsgpack.pack(
    order.id, order.customer, line.sku, line.quantity, line.unit_price, line.group or '', in_points,
    order.created_at, order.expires_at - order.created_at, order.business_date, order.wait.hold_seconds, order.wait.lot
  )
  named.reference, named.coupon, named.discount, named.life = order.reference, order.coupon, line.discount, line.life
  named.points, named.earn_rate = not in_points and order.points or nil, order.earn_rate
  named.seconds = order.wait.seconds
  return next(named) and packed .. cmsgpack.pack(named) or packed
end

---@param packed string
---@return Order
function wait_record.unpack(packed)
  local id, customer, sku, quantity, unit_price, group, in_points, created_at, wait_ms, day, hold_seconds, lot, rest =
    cmsgpack.unpack(packed)
  rest = rest or {}
  local total = quantity * unit_price - (rest.discount or 0)
  local line = {
    sku = sku, quantity = quantity, unit_price = unit_price, discount = rest.discount,
    stock = false, group = group ~= '' and group or nil, life = rest.life,
  }
  return {
    id = id, version = 1, status = 'waiting', customer = customer, reference = rest.reference,
    lines = { line }, coupon = rest.coupon, total = total, earn_rate = rest.earn_rate,
    payment = in_points and 'points' or 'external', points = in_points and total or rest.points,
    created_at = created_at, expires_at = created_at + wait_ms, business_date = day,
    wait = { hold_seconds = hold_seconds, lot = lot, seconds = rest.seconds },
  }
end

---Returns what a ticket needs of a record, for less than the whole order costs.
---@param packed string
---@return string id, string sku, integer quantity, integer expires_at, integer hold_seconds, integer lot
function wait_record.glance(packed)
  local id, _, sku, quantity, _, _, _, created_at, wait_ms, _, hold_seconds, lot, rest = cmsgpack.unpack(packed)
  return id, sku, quantity, created_at + wait_ms, hold_seconds, lot, rest
end

---Returns how the members of the line's zset begin, for one item's orders of one quantity.
---@param sku string
---@param quantity integer
---@return string
function wait_record.prefix(sku, quantity)
  return sku .. '\0' .. string.char(quantity)
end

---Returns the bounds of those members, for ZRANGE BYLEX.
---@param sku string
---@param quantity integer
---@return string from
---@return string to
function wait_record.range(sku, quantity)
  return '[' .. wait_record.prefix(sku, quantity), '(' .. wait_record.prefix(sku, quantity + 1)
end

---Returns the rest of a member, which sorts in the order of the line.
---@param lot integer
---@param spot string
---@return string
function wait_record.position(lot, spot)
  return struct.pack('>I7', lot) .. spot
end

---Returns an order's prefix and position.
---@param order Order
---@param spot string
---@return string
function wait_record.member(order, spot)
  local line = order.lines[1]
  return struct.pack('>sBI7c0', line.sku, line.quantity, order.wait.lot, spot)
end

wait_record.EARLY = 100 -- EarlyWaits in shop/line.go.

---Returns the second member of an early order, which sorts by the length of its wait.
---@param order Order
---@param spot string
---@return string
function wait_record.early_member(order, spot)
  return struct.pack('>sBI7c0', order.lines[1].sku, wait_record.EARLY, order.wait.seconds, spot)
end

---@param member string
---@return string spot
function wait_record.spot_of(member)
  return string.sub(member, -12)
end

---Compares two members by their positions. Lua's own comparison of strings goes by the locale.
---@param a string
---@param b string
---@return boolean
function wait_record.is_ahead(a, b)
  local a1, a2, a3 = struct.unpack('>I7I6I6', a, #a - 18)
  local b1, b2, b3 = struct.unpack('>I7I6I6', b, #b - 18)
  if a1 ~= b1 then
    return a1 < b1
  elseif a2 ~= b2 then
    return a2 < b2
  end
  return a3 < b3
end

return wait_record
