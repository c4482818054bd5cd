#!lua
-- decide: takes one step for a shop: upkeep if any is due, and otherwise a batch of requests.
--
-- ARGV    see lib/call.lua
-- Returns { 'decided', head, label, minutes }, where the label is the new entry's, or '' if nothing
--         changed; or { reason, detail? } if this Redis must not decide

local call = require('lib.call')
local dedup = require('view.dedup')
local heads = require('lib.head')
local keys = require('lib.keys')
local limits = require('lib.limits')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@param head Head?
---@return string[]? refusal
local function unfit(head)
  local unknown = head and heads.unknown_need(head, call.features)
  if unknown then
    return { 'newer', unknown }
  elseif head and (head.ledger ~= call.ledger or head.shop ~= call.shop) then
    return { 'foreign' }
  elseif head and head.state ~= 'open' then
    return { 'sealed' }
  elseif not head or not keys.all_exist() then
    return { 'short of a key' }
  elseif call.known_entry > head.entry then
    return { 'behind' }
  elseif call.known_entry == head.entry and call.known_token ~= head.token then
    return { 'behind' }
  end
  local time = redis.call('TIME')
  if math.abs(time[1] * 1000 + time[2] / 1000 - call.sent_at) > limits.CLOCK_SKEW_MS then
    return { 'clock' } -- Also a call that sat in a queue until its caller gave up.
  end
end

---Decides the requests in turn, until they end or the step has grown long.
---@param room integer How many more events the outbox can take.
local function decide_requests(room)
  local commands, picks, digests = call.column('commands'), call.column('picks'), call.column('digests')
  local used, record = dedup.used, step.record
  dedup.fetch(digests)
  for _, command in ipairs(commands) do
    command.rule = require('rules.' .. command.name)
  end

  for request = 1, #picks do
    local command, digest = commands[picks[request]], digests[request]
    local verdict
    if used[digest] then -- Before the rules: a winner's retry after the sell-out must get its order.
      verdict = verdicts.ASK_FOR_KEY
    elseif command.writes and step.events >= room then
      verdict = verdicts.refused('outbox_full')
    else
      verdict = command.rule(command.fields, request)
    end
    if verdict.event and digest ~= '' then
      dedup.add(digest)
    end
    record(verdict)
    if step.lines >= limits.LINES_PER_STEP then
      return
    end
  end
end

---Does what the clock asks for. Turns wait while the outbox is full, since nobody could confirm one.
---Waits that end leave most of it to others: a million can end at once.
---@param backlog integer Events that the ledger lacks.
---@param room integer
local function do_upkeep(backlog, room)
  local head, now = step.head, step.now
  local departures = math.min(limits.DEPARTURE_BACKLOG - backlog, math.floor((room - backlog) / 2))
  if head.next_turn and head.next_turn <= now and room > 0 and not call.out_of_memory and not call.paused.turns then
    require('upkeep.turns')(departures > 0)
  end
  if head.next_expiry ~= 0 and head.next_expiry <= now and not call.paused.holds then
    require('upkeep.expiry')()
  end
  if head.next_departure and head.next_departure <= now and departures > 0 then
    require('upkeep.departures')(math.min(departures, limits.DEPARTURES_PER_STEP))
  end
end

local head, head_json = heads.read()
local refusal = unfit(head)
if refusal then
  return refusal
end
step.head, step.now = head, math.max(head.clock, call.now)
if head.bar and call.sent_at >= head.bar.ends_at then
  head.bar = nil
end
step.barred = head.bar and head.bar.customer
local committed_seq = math.max(call.committed_seq, head.trimmed_seq)
-- A period ends only when the keys that it forgets are in the ledger, so both stores agree on which are live.
local period_over = step.now >= head.period_start + call.period_length and committed_seq >= head.period_seq

local rolled, closed, new_period, earn_rate = head.rolling, false, false, head.earn_rate
if head.rolling then
  head.rolling = require('upkeep.day').roll()
elseif call.today > head.day then
  closed = require('upkeep.day').close()
elseif period_over then
  new_period = true
  head.period, head.period_start, head.period_seq = head.period + 1, step.now, head.seq
else
  local backlog = head.seq - committed_seq
  local room = head.bytes - head.trimmed_bytes < call.outbox_bytes and call.outbox_events - backlog or 0
  call.paused.holds = call.paused.holds or room <= 0
  do_upkeep(backlog, room)
  decide_requests(room)
end

local minutes, label = step.minutes(), ''
if step.events > 0 or new_period or rolled or head.earn_rate ~= earn_rate then
  local commit = require('lib.commit')
  if not rolled then
    label = commit.entry(call.token, minutes, call.packed_requests)
  end
  if new_period then
    commit.new_period()
  end
  commit.state()
  if closed then
    head.day, head.rolling = head.day + 1, true
  end
  head_json = heads.write(head)
elseif step.head_changed then
  head_json = heads.write(head)
end
return { 'decided', head_json, label, minutes }
