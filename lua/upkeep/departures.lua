-- departures: ends some waits that have run out, or else some of a line whose sale has ended.
--
-- Emits order.left

local keys = require('lib.keys')
local orders = require('lib.orders')
local sale = require('lib.sale')
local step = require('view.step')
local wait_record = require('lib.wait_record')
local waits = require('view.waits')

---@param most integer
---@return string[] spots
local function leaving(most)
  local spots = redis.call('ZRANGE', keys.wait_ends, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', most)
  local sku = #spots == 0 and redis.call('ZRANGE', keys.sale_ends, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', '1')[1]
  if sku then
    local definition, early = require('view.items').by_sku[sku].definition, wait_record.prefix(sku, wait_record.EARLY)
    local from, to = wait_record.prefix(sku, 1), early
    if not sale.has_ended(definition) then
      local waited = math.floor((step.now - sale.waits_from(definition)) / 1000)
      from, to = early, early .. wait_record.position(math.max(waited + 1, 0), '')
    end
    local members = redis.call('ZRANGE', keys.line, '[' .. from, '(' .. to, 'BYLEX', 'LIMIT', '0', most)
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
