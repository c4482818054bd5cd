-- place: takes stock, allowance, points and a coupon for a cart, or refuses it whole.
--
-- Emits   order.confirmed; order.held if it has hold_seconds; order.waiting if it also has
--         wait_seconds, and cannot be held now
-- Refuses item_not_found, not_on_sale, limit_reached, sold_out, must_wait, coupon_not_found,
--         coupon_not_valid, coupon_used_up, out_of_range, price_changed, insufficient_points, in that order

local call = require('lib.call')
local checkout = require('lib.checkout')
local goods = require('lib.goods')
local holds = require('view.holds')
local new_quote = require('lib.quotes')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local customers = call.column('customers')
local quotes = {} ---@type table<Terms, Quote>

---@param terms Terms
---@param quote Quote
---@param request integer
---@return Order
local function new_order(terms, quote, request)
  local reference = call.column('references')[request]
  return {
    id = call.column('ids')[request], version = 1, customer = customers[request],
    reference = reference ~= '' and reference or nil, coupon = terms.coupon, total = quote.total,
    payment = terms.payment, points = quote.points, earn_rate = quote.earn_rate,
    created_at = step.now, business_date = step.head.day,
  }
end

---@param terms Terms
---@param quote Quote
---@param request integer
---@return Verdict
local function hold(terms, quote, request)
  local order = new_order(terms, quote, request)
  order.status, order.lines, order.expires_at = 'held', quote.lines, quote.accepted.expires_at
  order.wait = terms.wait_seconds and { hold_seconds = terms.hold_seconds, turn_at = step.now }
  goods.take(order.customer, order.lines, 1)
  goods.hold(order.lines, 1)
  holds.changed[order.id], holds.known[order.id] = order, order
  return quote.accepted
end

---@param quote Quote
---@param refusal Verdict? Of allowance or stock.
---@return boolean
local function would_wait(quote, refusal)
  if refusal then
    return refusal.refusal.code ~= 'limit_reached'
  end
  return quote.early
end

---@param terms Terms
---@param request integer
---@return Verdict
return function(terms, request)
  local quote, customer = quotes[terms], customers[request]
  if not quote or quote.edits ~= step.edits then
    quote = new_quote(terms)
    quotes[terms] = quote
  end
  step.lines = step.lines + #terms.lines
  if customer == step.barred then
    return verdicts.ASK_LATER
  elseif quote.not_for_sale then
    return quote.not_for_sale
  end

  local refusal = goods.check(customer, quote.lines, terms.hold_seconds)
  if terms.wait_seconds and would_wait(quote, refusal) then
    return require('lib.joining')(terms, quote, new_order(terms, quote, request), request)
  end
  refusal = refusal or checkout.pay(terms, quote, customer)
  if refusal then
    return refusal
  elseif terms.hold_seconds then
    return hold(terms, quote, request)
  end
  return checkout.sell(quote, customer)
end
