#!lua flags=allow-oom
-- key_changes: stores what was done to API keys. Of two changes to one key, the later stays.
--
-- KEYS    the hash of changes
-- ARGV    the ledger's identity; 'if free' or 'by force'; a new version; then pairs of a key's id
--         and its change, which begins with a stamp, or is empty to forget the key
-- Returns the identity of the ledger that has the hash now. If that is another, nothing is stored.

local owner = redis.call('HGET', KEYS[1], 'ledger')
if owner and owner ~= ARGV[1] and ARGV[2] ~= 'by force' then
  return owner
end

---@param change string|false
---@return number
local function stamp_of(change)
  return change and tonumber(string.match(change, '^%d+')) or 0
end

for i = 4, #ARGV, 2 do
  local id, change = ARGV[i], ARGV[i + 1]
  if change == '' then
    redis.call('HDEL', KEYS[1], id)
  elseif stamp_of(change) > stamp_of(redis.call('HGET', KEYS[1], id)) then
    redis.call('HSET', KEYS[1], id, change)
  end
end
redis.call('HSET', KEYS[1], 'ledger', ARGV[1], 'version', ARGV[3])
return ARGV[1]
