-- counters: balances, allowances and any other number that is a field of the counters hash.
--
-- A balance's field is the customer, so that the commonest costs no new string. Any other's is its
-- family, its customer and its subject, joined by NUL. counter.go names them the same way.

local keys = require('lib.keys')

local counters = {
  changed = {}, ---@type table<string, integer>
}

local changed = counters.changed
local stored = {} ---@type table<string, string|0>

---@param family string
---@param customer string
---@param subject string
---@return string field
function counters.field(family, customer, subject)
  return family .. '\0' .. customer .. '\0' .. subject
end

---Reads many counters with one command.
---@param fields string[]
function counters.fetch(fields)
  if #fields == 0 then
    return
  end
  local found = redis.call('HMGET', keys.counters, unpack(fields))
  for i = 1, #fields do
    stored[fields[i]] = found[i] or 0
  end
end

---@param field string
---@return integer
function counters.get(field)
  local value = changed[field] or stored[field]
  if not value then
    value = redis.call('HGET', keys.counters, field) or 0
    stored[field] = value
  end
  return value + 0
end

---@param field string
---@param amount integer
function counters.add(field, amount)
  changed[field] = counters.get(field) + amount
end

return counters
