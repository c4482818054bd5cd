-- read_points: finds a balance.

local counters = require('view.counters')

---@param command { customer: string }
---@return Verdict
return function(command)
  return { points = counters.get(command.customer) }
end
