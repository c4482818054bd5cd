-- quotes: what follows from an order's terms and the shop's definitions alone. A crowd sends the same
-- terms, so this is worked out once for all of them.

local goods = require('lib.goods')
local items = require('view.items')
local limits = require('lib.limits')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@class Terms What a crowd's orders have in common.
---@field lines Quantity[] With distinct SKUs.
---@field payment 'points'|'external'
---@field hold_seconds? integer
---@field wait_seconds? integer
---@field expected_total? integer
---@field coupon? string
---@field points? integer

---@class Quote Its refusals rank in this order, with the customer's own between them.
---@field edits integer It is out of date once step.edits differs.
---@field not_for_sale? Verdict
---@field bad_coupon? Verdict
---@field mispriced? Verdict
---@field early? boolean The sale has yet to start, and its line is open.
---@field lines Line[]
---@field total integer
---@field points? integer
---@field earn_rate? integer
---@field accepted Verdict
---@field joined? Verdict

---@param terms Terms
---@param past_the_end boolean?
---@return Verdict? refusal
---@return boolean? early
local function check_for_sale(terms, past_the_end)
  for _, wanted in ipairs(terms.lines) do
    if not items.by_sku[wanted.sku] then
      return verdicts.refused('item_not_found', wanted.sku)
    end
  end
  local now, early = step.now, false
  for _, wanted in ipairs(terms.lines) do
    local definition = items.by_sku[wanted.sku].definition
    local may_join = terms.wait_seconds and definition.line_opens_at and now >= definition.line_opens_at
    local late = definition.ends_at and now >= definition.ends_at and not past_the_end
    early = definition.starts_at and now < definition.starts_at
    if not definition.active or late or early and not may_join then
      return verdicts.refused('not_on_sale', wanted.sku)
    end
  end
  return nil, early
end

---@param terms Terms
---@param quote Quote
---@return Verdict? refusal
local function price(terms, quote)
  local first = quote.lines[1]
  if quote.total > limits.AMOUNT then
    return verdicts.refused('out_of_range')
  elseif terms.wait_seconds and first.quantity > (items.by_sku[first.sku].definition.max_held or first.quantity) then
    return verdicts.refused_because('out_of_range', 'above_max_held', first.sku)
  elseif terms.coupon then
    quote.total = quote.total - require('lib.discounts').apply(terms.coupon, quote.lines)
  end
  if terms.expected_total and terms.expected_total ~= quote.total then
    return verdicts.refused('price_changed')
  end
  local points = terms.payment == 'points' and quote.total or math.min(terms.points or 0, quote.total)
  quote.points = points > 0 and points or nil
  quote.earn_rate = points < quote.total and step.head.earn_rate or nil
end

---@param terms Terms
---@param quote Quote
---@return Verdict
local function acceptance(terms, quote)
  local verdict = { event = 'order.confirmed', lines = quote.lines, earn_rate = quote.earn_rate }
  if terms.hold_seconds then
    verdict.event, verdict.expires_at = 'order.held', step.now + terms.hold_seconds * 1000
  elseif quote.earn_rate then
    verdict.earned = require('lib.money').earned_on(quote.total - (quote.points or 0), quote.earn_rate)
  end
  return verdict
end

---@param terms Terms
---@param past_the_end boolean? Whether the order may come after ends_at.
---@return Quote
return function(terms, past_the_end)
  local quote = { edits = step.edits, lines = {}, total = 0 }
  quote.not_for_sale, quote.early = check_for_sale(terms, past_the_end)
  if quote.not_for_sale then
    return quote
  end
  for i, wanted in ipairs(terms.lines) do
    local unit_price = items.by_sku[wanted.sku].definition.price
    quote.lines[i] = goods.line(wanted.sku, wanted.quantity, unit_price)
    quote.total = quote.total + wanted.quantity * unit_price
  end
  quote.bad_coupon = terms.coupon and require('lib.discounts').check_terms(terms.coupon, quote.lines)
  quote.mispriced = not quote.bad_coupon and price(terms, quote)
  if not quote.bad_coupon and not quote.mispriced then
    quote.accepted = acceptance(terms, quote)
  end
  return quote
end
