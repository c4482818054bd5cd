-- save_coupon: creates a coupon, or replaces its terms.
--
-- Emits coupon.saved

local counters = require('view.counters')
local coupons = require('view.coupons')

---@param command { code: string, coupon: Coupon }
---@return Verdict
return function(command)
  local created = not coupons.by_code[command.code]
  coupons.save(command.code, command.coupon)
  return { event = 'coupon.saved', created = created, uses = counters.get(counters.field('uses', '', command.code)) }
end
