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

---A waitlist that is woken gets the seq as its time, so a look can tell if it has been woken again.
local function store_timers()
  for _, timer in ipairs(step.waitlists.timers) do
    local at = timer.at and string.format('%d', timer.at) or '+inf'
    if step.waitlists.length(timer.sku) == 0 then
      redis.call('ZREM', keys.timers, timer.sku)
    elseif not timer.mark then
      redis.call('ZADD', keys.timers, 'LT', at, timer.sku)
    elseif tonumber(redis.call('ZSCORE', keys.timers, timer.sku)) == tonumber(timer.mark) then
      redis.call('ZADD', keys.timers, at, timer.sku)
    end
  end
  for sku in pairs(step.woken or {}) do
    if step.waitlists.length(sku) > 0 then
      redis.call('ZADD', keys.timers, string.format('%d', step.head.seq), sku)
    end
  end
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
