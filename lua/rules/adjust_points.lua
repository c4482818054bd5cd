-- adjust_points: tops a balance up, or deducts from it.
--
-- Emits   points.adjusted
-- Refuses insufficient_points, out_of_range

local counters = require('view.counters')
local limits = require('lib.limits')
local step = require('view.step')
local verdicts = require('lib.verdicts')

---@param command { customer: string, amount: integer }
---@return Verdict
return function(command)
  local points = counters.get(command.customer) + command.amount
  if command.customer == step.barred then
    return verdicts.ASK_LATER
  elseif command.expect and command.expect ~= math.max(points - command.amount, 0) then
    return verdicts.refused('points_changed')
  elseif command.amount < 0 and points < 0 then
    return verdicts.refused('insufficient_points')
  elseif command.amount > 0 and points > limits.BALANCE then
    return verdicts.refused('out_of_range')
  end
  counters.add(command.customer, command.amount)
  return { event = 'points.adjusted', points = points }
end
