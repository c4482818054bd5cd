-- joining: puts a new order in its item's line.

local call = require('lib.call')
local checkout = require('lib.checkout')
local goods = require('lib.goods')
local items = require('view.items')
local sale = require('lib.sale')
local step = require('view.step')
local verdicts = require('lib.verdicts')
local waits = require('view.waits')

local LATE_LOTS = 2 ^ 52 -- Above every lot that is drawn.

---Returns a lot as Chance.LotIn does in shop/line.go.
---@param chance string
---@param draw integer
---@return integer
local function drawn_lot(chance, draw)
  local hash = redis.sha1hex(chance .. string.format('%d', draw))
  return tonumber(string.sub(hash, 1, 6), 16) * 2 ^ 28 + tonumber(string.sub(hash, 7, 13), 16)
end

---@param quote Quote
---@return Line[] lines That take no stock.
local function waiting_lines(quote)
  if not quote.waiting_lines then
    local line = {}
    for name, value in pairs(quote.lines[1]) do
      line[name] = value
    end
    line.stock = false
    quote.waiting_lines = { line }
  end
  return quote.waiting_lines
end

---@param terms Terms
---@param quote Quote
---@param order Order Without its status and lines.
---@param request integer
---@return Verdict
return function(terms, quote, order, request)
  local brought, item = call.brought(request), items.by_sku[terms.lines[1].sku]
  step.lines = step.lines + 1
  if waits.is_taken(brought.spot) then
    return verdicts.refused_because('limit_reached', 'already_waiting', item.sku)
  end
  local refusal = checkout.pay(terms, quote, order.customer, true)
  if refusal then
    return refusal
  end

  local lot, place = LATE_LOTS + step.head.seq + step.events + 1, nil
  if sale.has_started(item.definition) then
    place = 1
    for _, orders in ipairs(item.stock.waiting or {}) do
      place = place + orders
    end
  elseif not item.definition.drawn then
    lot = drawn_lot(brought.chance, item.definition.draw or 0)
  end
  order.status, order.lines, order.expires_at = 'waiting', waiting_lines(quote), step.now + terms.wait_seconds * 1000
  order.wait = { hold_seconds = terms.hold_seconds, lot = lot }
  goods.take(order.customer, order.lines, 1)
  waits.join(order, brought.spot)
  return {
    event = 'order.waiting', lines = order.lines, expires_at = order.expires_at, earn_rate = order.earn_rate,
    lot = lot, place = place,
  }
end
