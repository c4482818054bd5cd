-- read_order: finds a hold. Like every read it rides in a batch, and so sees each write before it.

local orders = require('lib.orders')
local verdicts = require('lib.verdicts')

---@return Verdict
return orders.rule(function()
  return verdicts.UNCHANGED
end)
