-- step: what this call has decided so far, and the accounts and keys as it sees them.
--
-- The modules of view/ read each thing from Redis at most once and write nothing: Redis cannot roll
-- back, so changes wait until commit.lua stores them all.
local keys = require('lib.keys')

local step = {
  -- The verdicts that take no choice. store/decision.go has the same.
  REFUSED = 0, FOR_KEY = -1, FOR_ORDER = -2, FOR_CUSTOMER = -3, FOR_HOLD = -4, LATER = -5, FOR_ROOM = -6,

  head = nil, ---@type Head
  now = 0,
  events = 0,
  work = 0,
  holds_paused = false,
  needs_entry = false, -- Although it may have no event.
  head_changed = false, -- In a way that needs no entry.
  new_period = false,

  verdicts = {}, ---@type integer[]
  -- These three are pairs of a request and something that goes with its verdict.
  values = {}, ---@type integer[]
  shown = {}, ---@type any[] The order of a hold that it has ended or found.
  expired = {}, ---@type any[] The order of one that ran out just before it.
  broken = {}, ---@type integer[] For each choice that has failed, where in its bounds.
  fresh = {}, ---@type string[] Pairs of a topic and a definition that was not as assumed.

  used = {}, ---@type table<string, true> Of the keys and claims that have been fetched or added.
  new_keys = {}, ---@type string[]
  stored = {}, ---@type table<string, integer> Accounts, as Redis has them.
  added = {}, ---@type table<string, integer>
  units = {}, ---@type table<integer, table<string, integer>> What is added to the rankings, by day and SKU.
  likely = {}, ---@type string[] Packed lists of the accounts that may be read, the likeliest last.

  -- The other views, once they have been used.
  holds = nil,
  waitlists = nil,
  definitions = nil, ---@type table<string, string>? By topic.
  unranked = nil, ---@type string[]?
  woken = nil, ---@type table<string, true>?
}

local used, stored, added = step.used, step.stored, step.added

local MOST_ARGUMENTS = 4000 -- unpack fails at 8,000.

---Reads many accounts with one command.
---@param names string[]
function step.fetch(names)
  for first = 1, #names, MOST_ARGUMENTS do
    local found = redis.call('HMGET', keys.accounts, unpack(names, first, math.min(first + MOST_ARGUMENTS - 1, #names)))
    for i = 1, #found do
      stored[names[first + i - 1]] = (found[i] or 0) + 0
    end
  end
end

---Returns what an account has now.
---@param name string
---@return integer
function step.value(name)
  local value = stored[name]
  while not value do
    local likely = table.remove(step.likely)
    step.fetch(likely and cmsgpack.unpack(likely) or { name })
    value = stored[name]
  end
  return value + (added[name] or 0)
end

---Reads whether some keys or claims are in either dedup set.
---@param members string[] '' stands for a request without a key.
function step.fetch_keys(members)
  if #members == 1 and members[1] == '' then
    return
  end
  local even = redis.call('SMISMEMBER', keys.dedup(0), unpack(members))
  local odd = redis.call('SMISMEMBER', keys.dedup(1), unpack(members))
  for i = 1, #members do
    if even[i] == 1 or odd[i] == 1 then
      used[members[i]] = true
    end
  end
  used[''] = nil -- The sets' sentinel.
end

---@param member string
function step.use_key(member)
  if member ~= '' then
    used[member] = true
    step.new_keys[#step.new_keys + 1] = member
  end
end

---Adds something to one of the lists that go with the verdicts.
---@param list any[]
---@param request integer
---@param value integer|string
function step.note(list, request, value)
  local n = #list
  list[n + 1], list[n + 2] = request, value
end

return step
