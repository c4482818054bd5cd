-- checkout: the part of a new order that depends on its customer, once the goods are known to be there.

local counters = require('view.counters')
local goods = require('lib.goods')
local step = require('view.step')

local checkout = {}

local balances_fetched = false -- After a sell-out, they never are.

local function fetch_balances()
  balances_fetched = true
  counters.fetch(require('lib.call').column('customers'))
end

---Takes the order's points and a use of its coupon, or refuses and takes nothing.
---@param terms Terms
---@param quote Quote
---@param customer string
---@param waits boolean?
---@return Verdict? refusal
function checkout.pay(terms, quote, customer, waits)
  local code = terms.coupon
  local refusal = code and (quote.bad_coupon or require('lib.discounts').check_uses(code, customer, waits))
    or quote.mispriced
  if not refusal and quote.points then
    if not balances_fetched then
      fetch_balances()
    end
    refusal = goods.spend(customer, quote.points)
  end
  if code and not refusal then
    goods.use(customer, code, 1)
  end
  return refusal
end

---Sells a quote that has been paid.
---@param quote Quote
---@param customer string
---@return Verdict
function checkout.sell(quote, customer)
  local accepted = quote.accepted
  goods.take(customer, quote.lines, 1)
  goods.sell(quote.lines, step.head.day, 1)
  if not accepted.earned then
    return accepted
  elseif not balances_fetched then
    fetch_balances()
  end
  local earned = goods.earn(customer, accepted.earned)
  if earned == accepted.earned then
    return accepted
  end
  return { event = accepted.event, lines = accepted.lines, earn_rate = accepted.earn_rate, earned = earned }
end

return checkout
