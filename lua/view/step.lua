-- step: what this call has decided so far, and the accounts and keys as it sees them.
--
-- The modules of view/ read each thing from Redis at most once and write nothing: Redis cannot roll
-- back, so changes wait until commit.lua stores them all.
local bulk = require('lib.bulk')
local keys = require('lib.keys')

local step = {
  -- The verdicts that take no choice. store/decision.go has the same.
  REFUSED = 0, FOR_KEY = -1, FOR_ORDER = -2, FOR_CUSTOMER = -3, FOR_HOLD = -4, LATER = -5, FOR_ROOM = -6,

  head = nil, ---@type Head
  now = 0,
  events = 0,
  work = 0,
  holds_paused = false,
  has_waitlists = false,
  unsettled = false, -- Some outlook is out of date.
  stopped = false, -- By a request that must wait for a look.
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

  used = {}, ---@type table<string, true> Of the keys and locks that have been fetched or added.
  new_keys = {}, ---@type string[]
  accounts = {}, ---@type table<string, integer> As they stand, of those that have been read.
  fetched = {}, ---@type { names: string[], was: (integer|false)[] }[] What Redis had of each, or false for a repeat.
  unread = {}, ---@type table<string, integer> What has been added to the others.
  units = {}, ---@type table<integer, table<string, integer>> Added to the rankings, by day (0 for today) and SKU.
  likely = {}, ---@type (fun(): string[])[] Lists of the accounts that may be read, the likeliest last.

  -- The other views, once they have been used.
  holds = nil,
  waitlists = nil,
  definitions = nil, ---@type table<string, string>? By topic.
  unranked = nil, ---@type string[]?
}

local used, accounts, unread = step.used, step.accounts, step.unread

---Reads many accounts with one command.
---@param names string[]
function step.fetch(names)
  local was = bulk('HMGET', keys.accounts, names)
  for i = 1, #names do
    local name = names[i]
    if accounts[name] then
      was[i] = false
    else
      local value = (was[i] or 0) + 0
      was[i], accounts[name] = value, value + (unread[name] or 0)
    end
  end
  step.fetched[#step.fetched + 1] = { names = names, was = was }
end

---Returns what an account, or a sum of some, has now. If it must be read, so are those that are likely to be needed.
---@param name Sum
---@return integer
function step.value(name)
  if type(name) == 'table' then
    local sum = 0
    for i = 1, #name, 2 do
      sum = sum + step.value(name[i]) * name[i + 1]
    end
    return sum
  end
  while not accounts[name] do
    local likely = table.remove(step.likely)
    step.fetch(likely and likely() or { name })
  end
  return accounts[name]
end

---@param day integer
---@return table<string, integer>
function step.units_of(day)
  step.units[day] = step.units[day] or {}
  return step.units[day]
end

---Reads whether some keys or locks are in either dedup set.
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

---Adds something to one of the lists that go with the verdicts.
---@param list any[]
---@param request integer
---@param value integer|string
function step.note(list, request, value)
  local n = #list
  list[n + 1], list[n + 2] = request, value
end

return step
