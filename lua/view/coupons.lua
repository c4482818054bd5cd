-- coupons: their terms. Their uses are counters.

local keys = require('lib.keys')
local step = require('view.step')

local coupons = {}

---@param found table<string, Coupon|false>
---@param code string
---@return Coupon|false
local function read(found, code)
  local packed = redis.call('HGET', keys.coupons, code)
  found[code] = packed and cmsgpack.unpack(packed)
  return found[code]
end

---Looking a code up reads it, the first time. It gives false if there is no such coupon.
---@type table<string, Coupon|false>
coupons.by_code = setmetatable({}, { __index = read })

---@param code string
---@param coupon Coupon
function coupons.save(code, coupon)
  step.coupons = step.coupons or {}
  coupons.by_code[code], step.coupons[code] = coupon, coupon
  step.edits = step.edits + 1
end

return coupons
