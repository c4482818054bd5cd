#!lua
-- decide: takes one step for a shop. For each request it checks the key against the dedup set, and takes
-- the first choice of its plan whose bounds all hold. It then appends the step to the outbox.
--
-- It knows no price and no kind of account: Go has made the plans, and makes the events.
--
-- ARGV    see lib/call.lua
-- Returns { 'decided', head, label, decision, remarks }, where the label is the new entry's, or '' if
--         nothing changed; or { reason } if this Redis must not decide
local call = require('lib.call')
local heads = require('lib.head')
local keys = require('lib.keys')
local post = require('lib.post')
local step = require('view.step')

local FORMAT = 3
local VERSION_BYTES = 8
local CLOCK_SKEW_MS = 2000
local WORK_PER_STEP = 1024 -- In lines of holds, whose size Go cannot know.

---@param head Head?
---@return string? reason
local function unfit(head)
  if not head or head.format ~= FORMAT then
    return 'unreadable'
  elseif head.ledger ~= call.ledger or head.shop ~= call.shop then
    return 'foreign'
  elseif head.state ~= 'open' then
    return 'sealed'
  elseif not keys.all_exist() then
    return 'short of a key'
  elseif call.known_entry > head.entry or call.known_entry == head.entry and call.known_token ~= head.token then
    return 'behind'
  end
  local time = redis.call('TIME')
  if math.abs(time[1] * 1000 + time[2] / 1000 - call.sent_at) > CLOCK_SKEW_MS then
    return 'clock' -- Also a call that sat in a queue until its caller gave up.
  end
end

---Returns how many requests come before the first whose plan has assumed one of some definitions wrongly.
---@param assumed string?
---@return number
local function first_stale(assumed)
  local first = math.huge
  if assumed then
    local topics, versions, first_users = cmsgpack.unpack(assumed)
    for i, found in ipairs(redis.call('HMGET', keys.definitions, unpack(topics))) do
      if (found and string.sub(found, 1, VERSION_BYTES) or '') ~= versions[i] then
        step.note(step.fresh, topics[i], found or '')
        first = math.min(first, first_users[i])
      end
    end
  end
  return first
end

---Takes the first of a plan's choices whose bounds all hold.
---@param plan Plan
---@param request integer
---@param customer string
---@return integer verdict The place of that choice, or one of step's codes.
local function decide(plan, request, customer)
  local verdict = (plan.assumes or step.head.bar) and require('lib.assumptions').check(plan, request, customer)
  if verdict then
    return verdict
  end
  local choices = plan.choices
  verdict = step.REFUSED
  for place = 1, #choices do
    if post.try(choices[place], request, customer) then
      verdict = place
      break
    end
  end
  if plan.reads and not step.stopped then
    post.read(plan.reads, request)
  end
  return verdict
end

---Decides the requests in turn, until they end or the step has grown long.
---@param room integer How many more events the outbox can take.
local function decide_requests(room)
  if step.now >= call.good_until then
    return
  end
  local picks, digests, customers = call.column('picks'), call.column('digests'), call.column('customers')
  local edited = call.edition ~= step.head.edition
  local requests = math.min(#picks, first_stale(call.assumed), first_stale(edited and call.checked or nil))
  if requests == 0 then
    return
  end
  local plans, verdicts, used, new_keys = cmsgpack.unpack(call.plans), step.verdicts, step.used, step.new_keys
  step.fetch_keys(digests)
  for request = 1, requests do
    local plan, digest, events = plans[picks[request]], digests[request], step.events
    if used[digest] then -- Before all else: a winner's retry after the sell-out must get its order.
      verdicts[request] = step.FOR_KEY
    elseif events >= room and plan.writes then
      verdicts[request] = step.FOR_ROOM
    else
      local verdict = decide(plan, request, customers[request])
      if step.stopped then
        return
      end
      verdicts[request] = verdict
      if verdict > 0 and plan.choices[verdict].events > 0 then
        if digest ~= '' then
          used[digest], new_keys[#new_keys + 1] = true, digest
        end
        if plan.assumes then
          require('lib.assumptions').outdate(plan)
        end
      end
      if step.work >= WORK_PER_STEP then
        return
      end
    end
  end
end

---Does what time has made due, and decides the requests unless the waitlists need a look first.
---@param room integer
local function sell(room)
  local head = step.head
  local expires = head.next_expiry and head.next_expiry <= step.now and not step.holds_paused
  if call.looked_at then
    if call.looked_at == head.token then
      step.unsettled = not call.settles
      decide_requests(room)
      if expires then -- Last, or they would outdate the look.
        require('view.holds').expire_overdue()
      end
    end
    return
  end
  local is_due = head.next_look and head.next_look <= step.now
  step.unsettled = is_due and #redis.call('ZRANGE', keys.timers, '0', step.now, 'BYSCORE', 'LIMIT', '0', '1') > 0
  if expires then
    require('view.holds').expire_overdue()
  end
  if not step.unsettled and (call.looked or not is_due) then
    decide_requests(room)
  end
end

local head, head_json = heads.read()
local reason = unfit(head)
if reason then
  return { reason }
end
step.head, step.now, step.has_waitlists = head, math.max(head.clock, call.now), head.next_look ~= nil
if head.bar and call.sent_at >= head.bar.ends_at then
  head.bar = nil
end
if call.today > head.day and not head.closing then -- From now on, not even a server whose clock is behind sells.
  head.closing, step.head_changed = true, true
end

local committed_seq = math.max(call.committed_seq, head.trimmed_seq)
local has_bytes = head.bytes - head.trimmed_bytes < call.outbox_bytes
local room = has_bytes and call.outbox_events - (head.seq - committed_seq) or 0
step.holds_paused = call.holds_paused or room <= 0
if head.rolling then
  head.rolling, step.head_changed = require('lib.roll')(), true
elseif head.closing then
  if call.closes == head.day then
    decide_requests(room)
  end
elseif step.now >= head.period_start + call.period_length and committed_seq >= head.period_seq then
  -- A period ends only when the keys that it forgets are in the ledger, so both stores agree on which are live.
  head.period, head.period_start, head.period_seq = head.period + 1, step.now, head.seq
  step.new_period, step.needs_entry = true, true
elseif not call.closes then
  sell(room)
end

local decision = cmsgpack.pack(step.now, head.day, head.period, step.verdicts, step.values, step.shown, step.expired)
local label = ''
if step.events > 0 or step.needs_entry or step.head_changed then
  local commit = require('lib.commit')
  if step.events > 0 or step.needs_entry then
    label = commit.entry(call, decision)
  end
  commit.state()
  head.edition = step.definitions and head.token or head.edition
  head_json = heads.write(head)
end
return { 'decided', head_json, label, decision, cmsgpack.pack(step.broken, step.fresh) }
