-- roll: takes the day that has left the ranking's window out of it, in steps, so that a large shop never
-- keeps Redis from the others. Today inherits that day's zset.
local keys = require('lib.keys')
local step = require('view.step')

local PER_STEP = 1000

---@return boolean more
return function()
  local today, taken = step.head.day, {}
  local old = redis.call('ZRANGE', keys.day(today), '-inf', '0', 'BYSCORE', 'LIMIT', '0', PER_STEP, 'WITHSCORES')
  for i = 1, #old, 2 do
    taken[old[i]] = tonumber(old[i + 1]) -- Scores are negated units.
  end
  step.units[today] = taken
  return #old == 2 * PER_STEP
end
