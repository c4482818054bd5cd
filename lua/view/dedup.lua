-- dedup: the digests of keys that have been used, and the claims on finished orders.

local keys = require('lib.keys')

local dedup = {
  used = {}, ---@type table<string, true> Of those that have been fetched or added.
  added = {}, ---@type string[]
}

local used, added = dedup.used, dedup.added

---Reads whether members are in either set.
---@param members string[] '' stands for a request without a key.
function dedup.fetch(members)
  if #members == 0 then
    return
  end
  local even = redis.call('SMISMEMBER', keys.dedup(0), unpack(members))
  local odd = redis.call('SMISMEMBER', keys.dedup(1), unpack(members))
  for i = 1, #members do
    if even[i] == 1 or odd[i] == 1 then
      used[members[i]] = true
    end
  end
  used[''] = nil -- The sets' sentinel.
end

---@param member string
function dedup.add(member)
  used[member] = true
  added[#added + 1] = member
end

return dedup
