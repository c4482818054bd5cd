#!lua flags=no-writes
-- outbox: reads a page of entries that is bounded in bytes too, which XRANGE alone cannot do.
--
-- KEYS    the outbox
-- ARGV    the id to start from
-- Returns the packed entries, in order

local MAX_ENTRIES, MAX_BYTES = 64, 512 * 1024

local entries, bytes, from = {}, 0, ARGV[1]
while #entries < MAX_ENTRIES and bytes < MAX_BYTES do
  local found = redis.call('XRANGE', KEYS[1], from, '+', 'COUNT', '1')[1]
  if not found then
    break
  end
  local entry = found[2][4]
  entries[#entries + 1], bytes, from = entry, bytes + #entry, '(' .. found[1]
end
return entries
