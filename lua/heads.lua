#!lua flags=no-writes
-- heads: finds the first member of each want's queue in some waitlists, up to a limit.
--
-- ARGV    the limit; where to go on in the first waitlist; how the queues of each waitlist begin
-- Returns the members
local keys = require('lib.keys')

local POSITION_BYTES = 19 -- A rank and a waiter, which follow the NUL that ends a want.

local limit, found = tonumber(ARGV[1]), {}
for i = 3, #ARGV do
  local from, to = i == 3 and ARGV[2] or ARGV[i], '(' .. string.sub(ARGV[i], 1, -2) .. '\1'
  while true do
    local first = redis.call('ZRANGE', keys.queues, '[' .. from, to, 'BYLEX', 'LIMIT', '0', '1')[1]
    if not first then
      break
    end
    found[#found + 1], from = first, string.sub(first, 1, -POSITION_BYTES - 2) .. '\1'
    if #found == limit then
      return found
    end
  end
end
return found
