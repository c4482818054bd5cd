-- erase: drops a customer's counters, so that the ledger can put an alias in place of their id.
--
-- Emits   points.adjusted for what is forfeited, then customer.erased
-- Refuses in_use
--
-- Only the ledger can find a customer's orders and counters, so this takes two calls. The first bars
-- the customer, whose requests must then come again. The second brings what the ledger said meanwhile.

local call = require('lib.call')
local counters = require('view.counters')
local limits = require('lib.limits')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@class Bar
---@field customer string
---@field alias string Names the request that set it.
---@field seq integer Nothing has named the customer since.
---@field ends_at integer By the real clock, in case that request's server has died.

local ASK_FOR_CUSTOMER = { ask = 'customer' }

---@param bar Bar?
local function set_bar(bar)
  step.head.bar, step.barred, step.head_changed = bar, bar and bar.customer, true
end

---@param command { customer: string, alias: string, forfeit: boolean? }
---@param request integer
---@return Verdict
return function(command, request)
  local head, read, customer = step.head, call.brought(request), command.customer
  if head.bar and head.bar.alias ~= command.alias then
    return verdicts.ASK_LATER
  elseif not head.bar then
    local seq = head.seq + step.events
    set_bar({ customer = customer, alias = command.alias, seq = seq, ends_at = call.sent_at + limits.BAR_MS })
    return ASK_FOR_CUSTOMER
  elseif not read or read.epoch ~= head.epoch or read.seq < head.bar.seq then
    return ASK_FOR_CUSTOMER
  end

  set_bar(nil)
  local points = math.max(counters.get(customer), 0)
  if command.expect and command.expect ~= points then
    return verdicts.refused('points_changed')
  elseif read.first_seq == 0 then
    return verdicts.UNCHANGED
  elseif read.open_orders > 0 then
    return verdicts.refused_because('in_use', 'has_open_orders')
  elseif points > 0 and not command.forfeit then
    return verdicts.refused_because('in_use', 'has_points')
  elseif counters.get(customer) < 0 and not command.forfeit then
    return verdicts.refused_because('in_use', 'owes_points')
  end
  counters.changed[customer] = 0
  for _, field in ipairs(read.counters or {}) do
    counters.changed[field] = 0
  end
  if points > 0 then
    step.events = step.events + 1 -- The verdict stands for two.
  end
  head.last_erasure = head.seq + step.events + 1
  step.lines = step.lines + limits.LINES_PER_STEP -- Orders that this call has opened still name the customer.
  return { event = 'customer.erased', first_seq = read.first_seq, delta = 0 - points }
end
