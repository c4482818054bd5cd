-- keys: names for KEYS, in the order that keyspace.go passes them.
--
-- Every key holds a sentinel, the empty string, so that it exists even when it has nothing else.
-- One EXISTS then tells a lost key from an empty one, and a slot move finds nothing absent.

local FIXED = 19

local keys = {
  head = KEYS[1], -- string: the Head, as JSON
  outbox = KEYS[2], -- stream: entries that the ledger may lack, under their numbers
  anchor = KEYS[3], -- hash, shared by all epochs: which epochs exist, and the newest committed position
  items = KEYS[4], -- hash: SKU -> definition
  stock = KEYS[5], -- hash: SKU -> counts
  catalog = KEYS[6], -- zset by text: "\0SKU" and "product\0SKU", and each again after "\2" if it is active
  low = KEYS[7], -- zset by text: SKUs below their restock_to
  counters = KEYS[8], -- hash: balances, allowances and so on, as view/counters.lua names them
  holds = KEYS[9], -- hash: order id -> order
  expiry = KEYS[10], -- zset: order id by expires_at
  window = KEYS[11], -- zset: SKU by units, negated so that ties come out in ascending order
  coupons = KEYS[12], -- hash: code -> coupon
  waits = KEYS[13], -- hash: spot -> waiting order, as lib/wait_record.lua packs it
  line = KEYS[14], -- zset by text: every waiting order, by SKU, quantity and lot
  wait_ends = KEYS[15], -- zset: spot by expires_at
  turns = KEYS[16], -- zset: each SKU with a line, by when its next turn is due
  sale_ends = KEYS[17], -- zset: each SKU with a line, by when its sale or an early wait ends
  ranking_days = #KEYS - FIXED,
}

---The set of key digests for a period. Two sets take turns.
---@param period integer
---@return string
function keys.dedup(period)
  return KEYS[18 + period % 2]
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

return keys
