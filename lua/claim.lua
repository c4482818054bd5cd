#!lua flags=allow-oom
-- claim: records which ledger a shop belongs to.
--
-- KEYS    the anchor
-- ARGV    the ledger's identity; 'if free' or 'by force'
-- Returns the identity of the ledger that has the shop now

local owner = redis.call('HGET', KEYS[1], 'ledger')
if owner and ARGV[2] ~= 'by force' then
  return owner
end
redis.call('HSET', KEYS[1], 'ledger', ARGV[1])
return ARGV[1]
