-- commit_rare: the part of commit.lua that only a call with an edit or a waitlist needs.
local bulk = require('lib.bulk')
local keys = require('lib.keys')
local step = require('view.step')

---Returns a definition's members of the catalog, packed. They follow its version.
---@param definition string|false
---@return string
local function listings(definition)
  return definition and definition ~= '' and select(2, cmsgpack.unpack_one(definition, 8)) or ''
end

---@param definitions table<string, string> By topic.
local function define(definitions)
  local topics, dropped, saved, unlisted, listed = {}, {}, {}, {}, {}
  for topic in pairs(definitions) do
    topics[#topics + 1] = topic
  end
  for i, had in ipairs(bulk('HMGET', keys.definitions, topics)) do
    local definition = definitions[topics[i]]
    if definition == '' then
      dropped[#dropped + 1] = topics[i]
    else
      step.note(saved, topics[i], definition)
    end
    local before, after = listings(had), listings(definition)
    if before ~= after then
      for _, member in ipairs({ cmsgpack.unpack(before) }) do
        unlisted[#unlisted + 1] = member
      end
      for _, member in ipairs({ cmsgpack.unpack(after) }) do
        step.note(listed, '0', member)
      end
    end
  end
  bulk('HDEL', keys.definitions, dropped)
  bulk('HSET', keys.definitions, saved)
  bulk('ZREM', keys.catalog, unlisted)
  bulk('ZADD', keys.catalog, listed)
end

local function store_timers()
  local set, dropped = {}, {}
  for sku, at in pairs(step.waitlists.timers) do
    if at == '' then
      dropped[#dropped + 1] = sku
    else
      step.note(set, at, sku)
    end
  end
  bulk('ZREM', keys.timers, dropped)
  bulk('ZADD', keys.timers, set)
end

local function store_waitlists()
  local left, joined = step.waitlists.left, step.waitlists.joined
  bulk('HDEL', keys.waits, left.waiters)
  bulk('ZREM', keys.wait_ends, left.waiters)
  bulk('ZREM', keys.queues, left.members)
  bulk('HSET', keys.waits, joined.records)
  bulk('ZADD', keys.wait_ends, joined.ends)
  bulk('ZADD', keys.queues, joined.members)
  store_timers()
  local timer, wait_end = keys.earliest(keys.timers), keys.earliest(keys.wait_ends)
  step.head.next_look = timer and wait_end and math.min(timer, wait_end) or timer or wait_end
end

return function()
  if step.unranked then
    require('lib.ranks').fold(step.head, { at_most = 0, dropping = step.unranked })
  end
  for _, sku in ipairs(step.unranked or {}) do
    redis.call('ZREM', keys.window, sku)
    for day = 1, keys.ranking_days do
      redis.call('ZREM', keys.day(day), sku)
    end
  end
  if step.definitions then
    define(step.definitions)
  end
  if step.waitlists then
    store_waitlists()
  end
end
