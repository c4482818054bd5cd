-- discounts: whether a coupon is good for an order, and what it takes off. shop/coupon.go has the same.

local counters = require('view.counters')
local coupons = require('view.coupons')
local money = require('lib.money')
local step = require('view.step')
local verdicts = require('lib.verdicts')

local discounts = {}

---@param coupon Coupon
---@param lines Line[]
---@return Line[] covered
---@return number sum
local function covered_by(coupon, lines)
  local listed = {}
  for _, sku in ipairs(coupon.skus or {}) do
    listed[sku] = true
  end
  local covered, sum = {}, 0
  for _, line in ipairs(lines) do
    if not coupon.skus or listed[line.sku] then
      covered[#covered + 1], sum = line, sum + line.quantity * line.unit_price
    end
  end
  return covered, sum
end

---@param coupon Coupon
---@param lines Line[]
---@return string? cause
local function flaw(coupon, lines)
  local covered, sum = covered_by(coupon, lines)
  if not coupon.active then
    return 'coupon_inactive'
  elseif coupon.starts_at and step.now < coupon.starts_at then
    return 'coupon_early'
  elseif coupon.ends_at and step.now >= coupon.ends_at then
    return 'coupon_late'
  elseif #covered == 0 then
    return 'coupon_covers_nothing'
  elseif coupon.min_total and sum < coupon.min_total then
    return 'coupon_under_minimum'
  end
end

---Refuses a code that is no good for some lines, whoever orders them.
---@param code string
---@param lines Line[]
---@return Verdict? refusal
function discounts.check_terms(code, lines)
  local coupon = coupons.by_code[code]
  if not coupon then
    return verdicts.refused('coupon_not_found')
  end
  local cause = flaw(coupon, lines)
  return cause and verdicts.refused_because('coupon_not_valid', cause)
end

---Refuses a customer who cannot have a use.
---@param code string Of a coupon that exists.
---@param customer string
---@param waits boolean? Whether the order would wait.
---@return Verdict? refusal
function discounts.check_uses(code, customer, waits)
  local most, most_each = coupons.by_code[code].max_uses, coupons.by_code[code].max_uses_per_customer
  if waits and most and most > 1 then
    return verdicts.refused_because('coupon_not_valid', 'coupon_shared')
  elseif most and counters.get(counters.field('uses', '', code)) >= most then
    return verdicts.refused('coupon_used_up')
  elseif most_each and counters.get(counters.field('own_uses', customer, code)) >= most_each then
    return verdicts.refused_because('coupon_used_up', 'coupon_used_by_customer')
  end
end

---Shares a coupon's discount over new lines, by largest remainder with ties to the earlier line.
---@param code string
---@param lines Line[]
---@return integer discount
function discounts.apply(code, lines)
  local coupon = coupons.by_code[code]
  local covered, base = covered_by(coupon, lines)
  if base == 0 then
    return 0
  end
  local whole = coupon.percent_off and money.mul_div(base, coupon.percent_off, 100) or math.min(coupon.amount_off, base)
  local shares, left = {}, whole
  for place, line in ipairs(covered) do
    local share, remainder = money.mul_div(whole, line.quantity * line.unit_price, base)
    shares[place], left = { line = line, place = place, share = share, remainder = remainder }, left - share
  end
  table.sort(shares, function(a, b)
    return a.remainder > b.remainder or a.remainder == b.remainder and a.place < b.place
  end)
  for rank, each in ipairs(shares) do
    local discount = each.share + (rank <= left and 1 or 0)
    each.line.discount = discount > 0 and discount or nil
  end
  return whole
end

return discounts
