-- assumptions: checks what a plan assumes of orders and customers, which few plans do.
--
-- Redis keeps only open orders. A plan for a finished one is made from what the ledger had, and locks
-- that id and version in the dedup set, so two requests that read the same version cannot both act on it.
local call = require('lib.call')
local step = require('view.step')

local BAR_MS = 3000

---@class Bar Keeps a customer as they are, while the ledger is asked what their erasure must know.
---@field customer string
---@field alias string Names the request that set it.
---@field seq integer Nothing has named the customer since.
---@field ends_at integer By the real clock, in case that request's server has died.

---@param erasure { alias: string, epoch: integer?, seq: integer? }
---@param customer string
---@return integer? verdict
local function meet_erasure(erasure, customer)
  local head = step.head
  if head.bar and head.bar.alias ~= erasure.alias then
    return step.LATER
  elseif not head.bar then
    head.bar = { customer = customer, alias = erasure.alias, seq = head.seq + step.events }
    head.bar.ends_at, step.head_changed = call.sent_at + BAR_MS, true
    return step.FOR_CUSTOMER
  elseif erasure.epoch ~= head.epoch or erasure.seq < head.bar.seq then
    return step.FOR_CUSTOMER
  end
  head.bar, step.head_changed = nil, true
end

---@param target Target
---@return boolean
local function is_as_finished(target)
  local head = step.head
  if target.epoch ~= head.epoch or target.period ~= head.period or target.last_erasure ~= head.last_erasure then
    return false
  end
  step.fetch_keys({ target.lock })
  return not step.used[target.lock]
end

---@param plan Plan
---@param request integer
---@return integer? verdict
local function meet_target(plan, request)
  local holds, target, id = require('view.holds'), plan.target, call.column('ids')[request]
  local hold = holds.find(id, request)
  -- One that has run out expires first, so that no answer depends on how far upkeep has got.
  if hold and hold.expires_at <= step.now and not target.may_be_overdue then
    if step.holds_paused then
      return step.LATER
    end
    hold = holds.expire(id, hold, request)
  end
  if hold and target.ends then
    step.note(step.shown, request, holds.order_of(hold))
    holds.finish(id, hold, target.ends, request)
    return 1
  elseif hold and (hold.version ~= target.version or hold.expires_at ~= target.expires_at) then
    step.note(step.shown, request, holds.order_of(hold))
    return step.FOR_HOLD
  elseif not hold and not plan.waiting and not (target.lock and is_as_finished(target)) then
    return step.FOR_ORDER
  end
end

local assumptions = {}

---@param plan Plan
---@param request integer
---@param customer string
---@return integer? verdict Unless the plan's choices must be tried.
function assumptions.check(plan, request, customer)
  if plan.erasure then
    return meet_erasure(plan.erasure, customer)
  elseif step.head.bar and step.head.bar.customer == customer then
    return step.LATER
  end
  local verdict = plan.target and meet_target(plan, request)
  if not verdict and plan.waiting and require('view.waitlists').order_of(plan.waiting[1]) ~= plan.waiting[2] then
    return step.FOR_ORDER
  end
  return verdict
end

---Makes what a plan has assumed untrue for any other, now that it has made its events.
---@param plan Plan
function assumptions.outdate(plan)
  local lock = plan.target and plan.target.lock
  if lock then
    step.used[lock], step.new_keys[#step.new_keys + 1] = true, lock
  elseif plan.erasure then
    step.head.last_erasure = step.head.seq + step.events
  end
end

return assumptions
