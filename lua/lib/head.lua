-- head: the record of where an epoch stands. It is JSON, so that an operator can read it;
-- cjson keeps 14 digits, which is enough for milliseconds.

local keys = require('lib.keys')

---@class Head
---@field format integer
---@field state 'loading'|'open'|'sealed'
---@field ledger string The identity of the database that the epoch was loaded from.
---@field shop integer Its number there.
---@field loaded integer Chunks taken so far, while loading.
---@field edition string Changes whenever any definition does.
---@field epoch integer
---@field entry integer
---@field seq integer
---@field token string
---@field clock integer
---@field day integer
---@field closing? true The day is over, and nothing is decided until it has been closed.
---@field rolling boolean Today's zset still holds the day that has left the window.
---@field notes? integer How many lib/ranks.lua has yet to fold,
---@field noted? integer and the weight of those that it has yet to sum.
---@field period integer
---@field period_start integer
---@field period_seq integer
---@field next_expiry? integer
---@field next_look? integer When an item is due a look, or a wait runs out. It is set while any order waits.
---@field last_erasure? integer Its seq.
---@field bar? Bar
---@field bytes integer Of all the epoch's entries so far.
---@field trimmed_bytes integer
---@field trimmed_entry integer
---@field trimmed_seq integer

local heads = {}

---@return Head? head
---@return string? json
function heads.read()
  local json = redis.call('GET', keys.head)
  if json then
    return cjson.decode(json), json
  end
end

---@param head Head
---@return string json
function heads.write(head)
  local json = cjson.encode(head)
  redis.call('SET', keys.head, json)
  return json
end

---Records a position that the ledger has committed. A ledger that later lacks it has been restored.
---@param head Head
---@param entry integer
---@param seq integer
---@param token string
function heads.mark_committed(head, entry, seq, token)
  head.trimmed_entry, head.trimmed_seq = entry, seq
  local mark = cjson.encode({ shop = head.shop, epoch = head.epoch, entry = entry, seq = seq, token = token })
  redis.call('HSET', keys.anchor, 'mark', mark, 'ledger', head.ledger)
end

return heads
