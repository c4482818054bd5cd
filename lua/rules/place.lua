-- place: takes stock, allowance and points for a cart, or refuses it whole.
--
-- Emits   order.confirmed, or order.held if it has hold_seconds
-- Refuses item_not_found, not_on_sale, limit_reached, sold_out, out_of_range, price_changed,
--         insufficient_points, in that order

local call = require('lib.call')
local counters = require('view.counters')
local goods = require('lib.goods')
local holds = require('view.holds')
local items = require('view.items')
local limits = require('lib.limits')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@class Terms What a crowd's orders have in common.
---@field lines Quantity[] With distinct SKUs.
---@field payment 'points'|'external'
---@field hold_seconds? integer
---@field expected_total? integer

---@class Quote What follows from the terms and the definitions alone.
---@field saves integer It is out of date once another item has been saved.
---@field not_for_sale? Verdict
---@field mispriced? Verdict It ranks after the refusals of allowance and stock.
---@field lines Line[]
---@field total integer
---@field accepted Verdict

local customers = call.column('customers')
local balances_fetched = false -- After a sell-out, they never are.
local quotes = {} ---@type table<Terms, Quote>

---@param definition Definition
---@return boolean
local function on_sale(definition)
  local early = definition.starts_at and step.now < definition.starts_at
  local late = definition.ends_at and step.now >= definition.ends_at
  return definition.active and not early and not late
end

---@param cart Quantity[]
---@return Verdict? refusal
local function check_for_sale(cart)
  for _, wanted in ipairs(cart) do
    if not items.by_sku[wanted.sku] then
      return verdicts.refused('item_not_found', wanted.sku)
    end
  end
  for _, wanted in ipairs(cart) do
    if not on_sale(items.by_sku[wanted.sku].definition) then
      return verdicts.refused('not_on_sale', wanted.sku)
    end
  end
end

---@param terms Terms
---@return Quote
local function new_quote(terms)
  local quote = { saves = items.saves, not_for_sale = check_for_sale(terms.lines), lines = {}, total = 0 }
  if quote.not_for_sale then
    return quote
  end
  for i, wanted in ipairs(terms.lines) do
    local price = items.by_sku[wanted.sku].definition.price
    quote.lines[i] = goods.line(wanted.sku, wanted.quantity, price)
    quote.total = quote.total + wanted.quantity * price
  end
  if quote.total > limits.AMOUNT then
    quote.mispriced = verdicts.refused('out_of_range')
  elseif terms.expected_total and terms.expected_total ~= quote.total then
    quote.mispriced = verdicts.refused('price_changed')
  elseif terms.hold_seconds then
    quote.accepted = { event = 'order.held', lines = quote.lines, expires_at = step.now + terms.hold_seconds * 1000 }
  else
    quote.accepted = { event = 'order.confirmed', lines = quote.lines }
  end
  return quote
end

---@param terms Terms
---@param quote Quote
---@param request integer
local function start_hold(terms, quote, request)
  local reference = call.column('references')[request]
  ---@type Order
  local order = {
    id = call.column('ids')[request], version = 1, customer = customers[request], status = 'held',
    payment = terms.payment, lines = quote.lines, total = quote.total, reference = reference ~= '' and reference or nil,
    created_at = step.now, expires_at = quote.accepted.expires_at, business_date = step.head.day,
  }
  goods.hold(quote.lines, 1)
  holds.changed[order.id], holds.known[order.id] = order, order
end

---@param terms Terms
---@param request integer
---@return Verdict
return function(terms, request)
  local quote = quotes[terms]
  if not quote or quote.saves ~= items.saves then
    quote = new_quote(terms)
    quotes[terms] = quote
  end
  step.lines = step.lines + #terms.lines

  local customer, lines = customers[request], quote.lines
  local refusal = quote.not_for_sale or goods.check(customer, lines) or quote.mispriced
  if not refusal and terms.payment == 'points' then
    if not balances_fetched then
      counters.fetch(customers)
      balances_fetched = true
    end
    refusal = goods.spend(customer, quote.total)
  end
  if refusal then
    return refusal
  end

  goods.take(customer, lines, 1)
  if terms.hold_seconds then
    start_hold(terms, quote, request)
  else
    goods.sell(lines, step.head.day, 1)
  end
  return quote.accepted
end
