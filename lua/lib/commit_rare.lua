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

---@param topic string
---@param definition string
local function define(topic, definition)
  local before, after = listings(redis.call('HGET', keys.definitions, topic)), listings(definition)
  if definition == '' then
    redis.call('HDEL', keys.definitions, topic)
  else
    redis.call('HSET', keys.definitions, topic, definition)
  end
  if before ~= after then
    bulk('ZREM', keys.catalog, { cmsgpack.unpack(before) })
    local scored = {}
    for _, member in ipairs({ cmsgpack.unpack(after) }) do
      step.note(scored, '0', member)
    end
    bulk('ZADD', keys.catalog, scored)
  end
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
  for topic, definition in pairs(step.definitions or {}) do
    define(topic, definition)
  end
  if step.waitlists then
    store_waitlists()
  end
end
