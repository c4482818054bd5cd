-- save_coupon: creates a coupon, or replaces its terms.
--
-- Emits coupon.saved

local counters = require('view.counters')
local coupons = require('view.coupons')
local verdicts = require('lib.verdicts')

---@param coupon Coupon
---@return string? cause
local function flaw(coupon)
  if not coupon.percent_off == not coupon.amount_off then
    return 'not_one_kind_off'
  elseif coupon.starts_at and coupon.ends_at and coupon.ends_at <= coupon.starts_at then
    return 'ends_at'
  end
end

---@param command { code: string, coupon: Coupon, only_create: boolean?, patch: boolean?, fields: string[]? }
---@return Verdict
return function(command)
  local had, patched = coupons.by_code[command.code], nil
  if had and command.only_create then
    return verdicts.refused('already_exists')
  elseif command.patch and not had then
    return verdicts.refused('coupon_not_found')
  elseif command.patch then
    patched = cmsgpack.unpack(cmsgpack.pack(had))
    for _, name in ipairs(command.fields or {}) do
      patched[name] = command.coupon[name]
    end
    if flaw(patched) then
      return verdicts.refused_because('invalid_request', flaw(patched))
    end
  end
  coupons.save(command.code, patched or command.coupon)
  local uses = counters.get(counters.field('uses', '', command.code))
  return { event = 'coupon.saved', created = not had, uses = uses, coupon = patched }
end
