#!lua flags=no-writes
-- tickets: finds how some orders with tickets are doing, as the last step left them.
--
-- ARGV    how an item's topic begins; the orders' ids; their waiters
-- Returns { head, two packed lists }, or {} if a key is lost. The first has pairs of an item's definition and the
--         length of its waitlist. The second has threes, for each order, of its item's place in the first (0
--         unless the order is open), its own place (0 if it is held), and its record
local heads = require('lib.head')
local keys = require('lib.keys')

local MOST_UNITS = 10

local head, head_json = heads.read()
if not head or not keys.all_exist() then
  return {}
end

---@class Waitlist
---@field number integer The item's place in the reply.
---@field before table<string, integer> For each queue that has orders, how many members come before its first.

local call, items = redis.call, {}
local waitlists = {} ---@type table<string, Waitlist>

---@param sku string
---@return Waitlist
local function waitlist_of(sku)
  if not waitlists[sku] then
    local accounts = { keys.waiting .. sku }
    for quantity = 1, MOST_UNITS do
      accounts[quantity + 1] = accounts[1] .. '\0' .. string.char(quantity)
    end
    local lengths, before = call('HMGET', keys.accounts, unpack(accounts)), {}
    for quantity = 1, MOST_UNITS do
      local queue = lengths[quantity + 1] and sku .. '\0' .. string.char(quantity)
      if queue then
        before[queue] = call('ZLEXCOUNT', keys.queues, '-', '(' .. queue)
      end
    end
    table.insert(items, call('HGET', keys.definitions, ARGV[1] .. sku))
    table.insert(items, tonumber(lengths[1]) or 0)
    waitlists[sku] = { number = #items / 2, before = before }
  end
  return waitlists[sku]
end

---Counts the orders of every queue that are ahead of one.
---@param waitlist Waitlist
---@param own_queue string
---@param position string
---@return integer
local function ahead_of(waitlist, own_queue, position)
  local ahead = 0
  for queue, before in pairs(waitlist.before) do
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
---@return integer item
---@return integer place
---@return string record
local function standing(id, waiter, record)
  if record then
    local _, rank, queue, found = cmsgpack.unpack_limit(record, 3)
    if found == id then
      local waitlist = waitlist_of(string.sub(queue, 1, -3))
      return waitlist.number, ahead_of(waitlist, queue, struct.pack('>I7', rank) .. waiter) + 1, record
    end
  end
  local hold = call('HGET', keys.holds, id)
  if not hold then
    return 0, 0, ''
  end
  local release = select(5, cmsgpack.unpack(hold))
  return waitlist_of(cmsgpack.unpack(cmsgpack.unpack(release).wakes)[1]).number, 0, hold
end

local count, found = (#ARGV - 1) / 2, {}
for i, record in ipairs(call('HMGET', keys.waits, unpack(ARGV, count + 2))) do
  found[3 * i - 2], found[3 * i - 1], found[3 * i] = standing(ARGV[1 + i], ARGV[1 + count + i], record)
end
return { head_json, cmsgpack.pack(items, found) }
