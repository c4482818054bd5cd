#!lua
-- decide: takes one step for a shop: upkeep if any is due, and otherwise a batch of commands.
--
-- ARGV    the call, packed by encode.go
-- Returns { 'decided', head, entry, outcomes }, where entry is '' if nothing changed and outcomes
--         is '' after upkeep; or { reason } if this Redis must not decide

local adjust = require('rules.adjust')
local commit = require('lib.commit')
local day = require('rules.day')
local heads = require('lib.head')
local hold = require('rules.hold')
local keys = require('lib.keys')
local limits = require('lib.limits')
local orders = require('lib.orders')
local outcome = require('lib.outcome')
local place = require('rules.place')
local read = require('rules.read')
local refund = require('rules.refund')
local view = require('lib.view')

local WRITES = {
  place = place,
  confirm = orders.rule(hold.confirm),
  extend = orders.rule(hold.extend),
  cancel = orders.rule(refund.cancel),
  refund = orders.rule(refund.refund),
  save_item = adjust.save_item,
  adjust_stock = adjust.stock,
  adjust_points = adjust.points,
}
local READS = {
  order = orders.rule(orders.unchanged),
  item = read.item,
  points = read.points,
  ranking = read.ranking,
  tick = read.nothing,
}

local sent_at, now, today, token, known_entry, known_token, committed_seq, outbox_cap, period_length,
  digests, payers, commands = cmsgpack.unpack(ARGV[1])

---@param head Head?
---@return string? reason
local function unfit(head)
  local time = redis.call('TIME')
  if head and head.state ~= 'open' then
    return 'sealed'
  elseif not head or not keys.all_exist() then
    return 'short of a key'
  elseif known_entry > head.entry or known_entry == head.entry and known_token ~= head.token then
    return 'behind'
  elseif math.abs(time[1] * 1000 + time[2] / 1000 - sent_at) > limits.CLOCK_SKEW_MS then
    return 'clock' -- Also a call that sat in a queue until its caller gave up.
  end
end

---@param full boolean Whether the outbox is.
---@param name string
---@param digest string Of the command's key, or ''.
---@param fingerprint integer
---@param ... any The arguments of its rule.
---@return Outcome
local function decide(full, name, digest, fingerprint, ...)
  local write = WRITES[name]
  if not write then
    return READS[name](...)
  elseif view.is_used(digest) then -- Before the rules: a winner's retry after the sell-out must get its order.
    return outcome.ask_ledger('key')
  elseif full then
    return outcome.refused('outbox_full')
  end
  local result = write(...)
  local event = digest ~= '' and view.events[result]
  if event then
    event[2], event[3] = digest, fingerprint
    view.use_key(digest)
  end
  return result
end

local head, head_json = heads.read()
local reason = unfit(head)
if reason then
  return { reason }
end
view.head, view.now = head, math.max(head.clock, now)
committed_seq = math.max(committed_seq, head.trimmed_seq)

local outcomes, closed, new_period = nil, false, false
if head.rolling then
  head.rolling = day.roll()
elseif today > head.day then
  closed = day.close()
elseif view.now >= head.period_start + period_length and committed_seq >= head.period_seq then
  -- The keys about to be forgotten are all in the ledger, so both stores agree on which are live.
  new_period, head.period, head.period_start, head.period_seq = true, head.period + 1, view.now, head.seq
else
  view.fetch_keys(digests)
  view.expect_payers(payers)
  hold.expire_due()
  local room = outbox_cap - (head.seq - committed_seq)
  outcomes = {}
  for i = 1, #commands do
    outcomes[i] = decide(#view.events >= room, cmsgpack.unpack(commands[i]))
  end
end

local entry = (new_period or #view.events > 0) and commit.entry(token) or ''
if entry ~= '' or not outcomes then
  if new_period then
    commit.new_period()
  end
  commit.state()
  if closed then
    head.day, head.rolling = head.day + 1, true
  end
  head_json = heads.write(head)
end
return { 'decided', head_json, entry, outcomes and cmsgpack.pack(outcomes) or '' }
