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

step.lots, step.places = {}, {}

---Returns a lot as Chance.LotIn does in shop/line.go.
---@param chance string
---@param draw integer
---@return integer
local function drawn_lot(chance, draw)
  local hash = redis.sha1hex(chance .. string.format('%d', draw))
  return tonumber(string.sub(hash, 1, 6), 16) * 2 ^ 28 + tonumber(string.sub(hash, 7, 13), 16)
end

---Returns the verdict that all who join on the same terms share. Their lots and places go beside it.
---@param terms Terms
---@param quote Quote
---@return Verdict
local function joined(terms, quote)
  if not quote.joined then
    local line = {}
    for name, value in pairs(quote.lines[1]) do
      line[name] = value
    end
    line.stock = false
    quote.joined = {
      event = 'order.waiting', lines = { line }, earn_rate = quote.earn_rate,
      early = quote.early or nil,
      expires_at = (quote.early and sale.waits_from(items.by_sku[line.sku].definition) or step.now)
        + terms.wait_seconds * 1000,
    }
  end
  return quote.joined
end

---@param terms Terms
---@param quote Quote
---@param order Order Without its status and lines.
---@param request integer
---@return Verdict
return function(terms, quote, order, request)
  local brought, item = call.brought(request), items.by_sku[terms.lines[1].sku]
  local spot = string.sub(brought, 1, 12)
  if waits.is_taken(spot) then
    return verdicts.refused_because('limit_reached', 'already_waiting', item.sku)
  end
  local refusal = checkout.pay(terms, quote, order.customer, true)
  if refusal then
    return refusal
  end

  local lot, place = LATE_LOTS + step.head.seq + step.events + 1, 0
  if sale.has_started(item.definition) then
    place = 1
    for _, orders in ipairs(item.stock.waiting or {}) do
      place = place + orders
    end
  elseif not item.definition.drawn then
    lot = drawn_lot(string.sub(brought, 13), item.definition.draw or 0)
  end
  local verdict = joined(terms, quote)
  order.status, order.lines, order.expires_at = 'waiting', verdict.lines, verdict.expires_at
  order.wait = { hold_seconds = terms.hold_seconds, lot = lot, seconds = verdict.early and terms.wait_seconds }
  goods.take(order.customer, order.lines, 1)
  waits.join(order, spot)
  step.lots[#step.lots + 1], step.places[#step.places + 1] = lot, place
  return verdict
end
