-- tick: asks for nothing, so that the shop does what is due and tells its head.

local verdicts = require('lib.verdicts')

---@return Verdict
return function()
  return verdicts.UNCHANGED
end
