-- money: exact sums. Lua's numbers hold 53 bits, and the product of two amounts needs 80.

local limits = require('lib.limits')

local money = {}

---Divides a × b by c, taking b ten bits at a time. All three, and the quotient, are below 2^40.
---@param a integer
---@param b integer
---@param c integer
---@return integer quotient
---@return integer remainder
function money.mul_div(a, b, c)
  local quotient, remainder = 0, 0
  for shift = 30, 0, -10 do
    local part = remainder * 1024 + a * (math.floor(b / 2 ^ shift) % 1024)
    remainder = math.fmod(part, c)
    quotient = quotient * 1024 + (part - remainder) / c
  end
  return quotient, remainder
end

---@param amount integer
---@param rate integer In basis points.
---@return integer points
function money.earned_on(amount, rate)
  return (money.mul_div(amount, rate, limits.BASIS_POINTS))
end

return money
