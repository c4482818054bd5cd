-- set_earn_rate: changes earn_basis_points. It makes no event: the step's entry has the rate.

local step = require('view.step')
local verdicts = require('lib.verdicts')

---@param command { basis_points: integer }
---@return Verdict
return function(command)
  step.head.earn_rate = command.basis_points > 0 and command.basis_points or nil
  step.edits = step.edits + 1
  return verdicts.UNCHANGED
end
