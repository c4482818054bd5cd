#!lua flags=no-writes
-- permissions: finds what the user's ACL forbids, before a script can fail halfway for it.
-- It runs none of the commands.
--
-- KEYS    none, or one that it does not touch
-- ARGV    'cluster' in a Cluster
-- Returns the ACL rules to add, such as '+time'

local KEY = 'till:{shop}:key'

---Every command of the scripts and of the Go code, with as many arguments as it needs.
---@type string[][]
local needed = {
  { 'EVAL', '', '0' },
  { 'EVALSHA', '', '0' },
  { 'EXISTS', KEY },
  { 'GET', KEY },
  { 'HDEL', KEY, '' },
  { 'HGET', KEY, '' },
  { 'HGETALL', KEY },
  { 'HKEYS', KEY },
  { 'HMGET', KEY, '' },
  { 'HSCAN', KEY, '0' },
  { 'HSET', KEY, '', '' },
  { 'PING' },
  { 'SADD', KEY, '' },
  { 'SET', KEY, '' },
  { 'SMISMEMBER', KEY, '' },
  { 'SSCAN', KEY, '0' },
  { 'TIME' },
  { 'UNLINK', KEY },
  { 'XADD', KEY, '*', '', '' },
  { 'XRANGE', KEY, '-', '+' },
  { 'XTRIM', KEY, 'MINID', '0' },
  { 'ZADD', KEY, '0', '' },
  { 'ZINCRBY', KEY, '0', '' },
  { 'ZLEXCOUNT', KEY, '-', '+' },
  { 'ZRANGE', KEY, '0', '0' },
  { 'ZRANK', KEY, '' },
  { 'ZREM', KEY, '' },
  { 'ZSCAN', KEY, '0' },
  { 'ZSCORE', KEY, '' },
}

local missing, reaches_keys = {}, false
for _, command in ipairs(needed) do
  if not redis.acl_check_cmd(unpack(command)) then
    table.insert(missing, '+' .. string.lower(command[1]))
  elseif command[2] == KEY then
    reaches_keys = true
  end
end
if ARGV[1] == 'cluster' and not redis.acl_check_cmd('CLUSTER', 'NODES') then
  table.insert(missing, '+cluster|nodes')
end
if not reaches_keys then
  table.insert(missing, 1, '~till:*')
end
return missing
