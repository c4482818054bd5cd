-- departures: ends some waits that have run out, or else some of a line whose sale has ended.
--
-- Emits order.left

local keys = require('lib.keys')
local orders = require('lib.orders')
local step = require('view.step')
local wait_record = require('lib.wait_record')
local waits = require('view.waits')

---@param most integer
---@return string[] spots
local function leaving(most)
  local spots = redis.call('ZRANGE', keys.wait_ends, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', most)
  local sku = #spots == 0 and redis.call('ZRANGE', keys.sale_ends, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', '1')[1]
  if sku then
    local members = redis.call('ZRANGE', keys.line, '[' .. sku .. '\0', '(' .. sku .. '\1', 'BYLEX', 'LIMIT', '0', most)
    for i, member in ipairs(members) do
      spots[i] = wait_record.spot_of(member)
    end
  end
  return spots
end

---@param most integer
return function(most)
  for _, spot in ipairs(leaving(most)) do
    local order = waits.open(spot)
    step.lines = step.lines + 1
    if order.status == 'waiting' then
      orders.expire(order)
    end
  end
end
