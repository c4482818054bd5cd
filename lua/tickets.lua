#!lua flags=no-writes
-- tickets: finds how some orders with tickets are doing, as the last step left them.
--
-- ARGV    the orders' ids; their waiters
-- Returns { head, two packed lists }, or {} if a key is lost. The first has a pair for each order, of its place (0
--         unless it waits) and its record ('' unless it is open). The second has pairs of a waitlist and its length
local heads = require('lib.head')
local keys = require('lib.keys')

local MOST_UNITS = 10

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end

local call = redis.call
local counted = {} ---@type table<string, table<string, integer>> What queues_beside has returned, by queue.
local lengths = {}

---@param prefix string
---@return integer
local function members_with(prefix)
  return call('ZLEXCOUNT', keys.queues, '[' .. prefix, '(' .. prefix .. '\255')
end

---Returns those queues of a waitlist in which places are counted, unless they are empty, each with how many
---members come before its first. They are those of the plain wants, and the one of all others.
---@param own_queue string Any of them.
---@return table<string, integer>
local function queues_beside(own_queue)
  local waitlist, queues = string.match(own_queue, '^.(%Z*)'), {}
  local function count(queue)
    local orders = members_with(queue)
    if orders > 0 then
      queues[queue], counted[queue] = call('ZLEXCOUNT', keys.queues, '-', '(' .. queue), queues
    end
    return orders
  end
  local plain = 'q' .. waitlist .. '\0\2'
  local uncounted, length = members_with(plain), count('p' .. waitlist .. '\0\0')
  for units = 1, MOST_UNITS do
    local orders = uncounted > 0 and count(plain .. units .. '\0') or 0
    uncounted, length = uncounted - orders, length + orders
  end
  table.insert(lengths, waitlist)
  table.insert(lengths, length)
  return queues
end

---Counts the orders of a waitlist that are ahead of one.
---@param own_queue string
---@param position string
---@return integer
local function ahead_of(own_queue, position)
  local ahead = 0
  for queue, before in pairs(counted[own_queue] or queues_beside(own_queue)) do
    if queue == own_queue then
      ahead = ahead + call('ZRANK', keys.queues, queue .. position) - before
    else
      ahead = ahead + call('ZLEXCOUNT', keys.queues, '[' .. queue, '(' .. queue .. position)
    end
  end
  return ahead
end

---@param id string
---@param waiter string
---@param record string|false What the waiter has.
---@return integer place
---@return string record
local function standing(id, waiter, record)
  if record then
    local _, rank, queue, found = cmsgpack.unpack_limit(record, 3)
    if found == id then
      return ahead_of(queue, struct.pack('>I7', rank) .. waiter) + 1, record
    end
  end
  return 0, call('HGET', keys.holds, id) or ''
end

local count, found = #ARGV / 2, {}
for i, record in ipairs(call('HMGET', keys.waits, unpack(ARGV, count + 1))) do
  found[2 * i - 1], found[2 * i] = standing(ARGV[i], ARGV[count + i], record)
end
return { head_json, cmsgpack.pack(found, lengths) }
