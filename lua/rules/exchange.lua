-- exchange: refunds lines of one order and places another, or does neither.
--
-- Emits   order.refunded, then order.confirmed
-- Refuses invalid_request (another customer's order), and then as refund.lua and place.lua do

local checkout = require('lib.checkout')
local goods = require('lib.goods')
local new_quote = require('lib.quotes')
local orders = require('lib.orders')
local refunds = require('lib.refunds')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@param order Order
---@param command { returned: Quantity[], restock: boolean, buyer: { customer: string }, terms: Terms }
---@return Verdict
return orders.rule(function(order, command)
  local customer, terms = command.buyer.customer, command.terms
  if order.erased then
    return verdicts.wrong_status(order, 'customer_erased')
  elseif order.customer ~= customer then
    return verdicts.refused_because('invalid_request', 'other_customer')
  end
  local refusal, refund = refunds.plan(order, command.returned, 0, command.restock)
  if refusal then
    return refusal
  end

  refunds.give_back(order, refund, 1)
  local quote = new_quote(terms, true)
  step.lines = step.lines + #terms.lines
  refusal = quote.not_for_sale or goods.check(customer, quote.lines) or checkout.pay(terms, quote, customer)
  if refusal then
    refunds.give_back(order, refund, -1)
    return refusal
  end
  refunds.note(order, refund)
  step.events = step.events + 1 -- The verdict stands for two.
  local verdict = checkout.sell(quote, customer)
  verdict.gone = refund.gone
  return verdict
end)
