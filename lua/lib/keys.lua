-- keys: names for KEYS, in the order that store/keyspace.go passes them.
--
-- Every key holds a sentinel, the empty string, so that it exists even when it has nothing else.
-- One EXISTS then tells a lost key from an empty one, and a slot move finds nothing absent.
local FIXED = 15

local keys = {
  head = KEYS[1], -- string: the Head, as JSON
  outbox = KEYS[2], -- stream: entries that the ledger may lack, under their numbers
  anchor = KEYS[3], -- hash, shared by all epochs: the shop number of each, and the newest committed position
  definitions = KEYS[4], -- hash: topic -> its version, its members of the catalog, and its JSON
  catalog = KEYS[5], -- zset by text: the lists of items
  accounts = KEYS[6], -- hash: account -> number; and the notes of lib/ranks.lua
  holds = KEYS[7], -- hash: order id -> hold
  expiry = KEYS[8], -- zset: order id by expires_at
  waits = KEYS[9], -- hash: waiter -> waiting order
  queues = KEYS[10], -- zset by text: the queues of waiting orders, and the accounts that are listed
  wait_ends = KEYS[11], -- zset: waiter by expires_at, unless that counts from the start of the sale
  timers = KEYS[12], -- zset: each SKU that orders wait for, by when it is next due a look
  window = KEYS[13], -- zset: SKU by units, negated so that ties come out in ascending order
  ranking_days = #KEYS - FIXED,
}

---The set of key digests for a period. Two sets take turns.
---@param period integer
---@return string
function keys.dedup(period)
  return KEYS[14 + period % 2]
end

---The zset of one day's units, scored like the window. The days of the window take turns.
---@param day integer
---@return string
function keys.day(day)
  return KEYS[FIXED + 1 + day % keys.ranking_days]
end

---@return boolean
function keys.all_exist()
  return redis.call('EXISTS', unpack(KEYS)) == #KEYS
end

---Returns the first time in a zset by time. The sentinel comes first among those that are never due.
---@param key string
---@return integer?
function keys.earliest(key)
  local first = redis.call('ZRANGE', key, '0', '0', 'WITHSCORES')
  return first[1] ~= '' and math.max(tonumber(first[2]), 1) or nil
end

return keys
