-- commit: stores what the view has gathered. No rule writes, so a refusal leaves nothing behind.

local bulk = require('lib.bulk')
local counters = require('view.counters')
local dedup = require('view.dedup')
local holds = require('view.holds')
local items = require('view.items')
local keys = require('lib.keys')
local ranking = require('view.ranking')
local step = require('view.step')

local FORMAT = 2 -- Of an outbox entry.

local format = string.format

local commit = {}

---A zero is no field, so nothing is left of a customer who has nothing.
local function store_counters()
  local fields, n, zeros = {}, 0, {}
  for field, value in pairs(counters.changed) do
    if value == 0 then
      zeros[#zeros + 1] = field
    else
      fields[n + 1], fields[n + 2], n = field, format('%d', value), n + 2
    end
  end
  bulk('HSET', keys.counters, fields)
  bulk('HDEL', keys.counters, zeros)
end

local function store_stock()
  for sku, item in pairs(items.changed) do
    local definition, stock = item.definition, item.stock
    redis.call('HSET', keys.stock, sku, cmsgpack.pack(stock))
    local refilled = definition.restock_to and not definition.unlimited
    if refilled and stock.available + stock.held < definition.restock_to then
      redis.call('ZADD', keys.low, '0', sku)
    elseif refilled or items.saved[sku] then
      redis.call('ZREM', keys.low, sku)
    end
    if stock.waiting then
      step.lined = step.lined or {}
      step.lined[sku] = true
    end
  end
end

local function store_holds()
  if next(holds.changed) == nil then
    return
  end
  local packed, expiries, ended = {}, {}, {}
  for id, order in pairs(holds.changed) do
    if order then
      local n = #packed
      packed[n + 1], packed[n + 2] = id, cmsgpack.pack(order)
      expiries[n + 1], expiries[n + 2] = format('%d', order.expires_at), id
    else
      ended[#ended + 1] = id
    end
  end
  bulk('HSET', keys.holds, packed)
  bulk('ZADD', keys.expiry, expiries)
  bulk('HDEL', keys.holds, ended)
  bulk('ZREM', keys.expiry, ended)
  local first = redis.call('ZRANGE', keys.expiry, '0', '0', 'WITHSCORES')
  step.head.next_expiry = first[1] == '' and 0 or tonumber(first[2])
end

---@param key string
---@param units table<string, integer>
local function add_to_ranking(key, units)
  for sku, n in pairs(units) do
    if n ~= 0 and redis.call('ZINCRBY', key, format('%d', -n), sku) == '0' then
      redis.call('ZREM', key, sku)
    end
  end
end

---Appends an entry to the outbox: its label, the minutes, and the requests unopened. It comes
---first, as the likeliest write to fail.
---@param token string
---@param minutes string
---@param requests string
---@return string label
function commit.entry(token, minutes, requests)
  local head = step.head
  local number, seq = head.entry + 1, head.seq + step.events
  local label = cmsgpack.pack({
    format = FORMAT, epoch = head.epoch, entry = number, seq = seq, token = token, previous = head.token,
    events = step.events, lines = step.lines, needs = head.needs,
  })
  local entry = label .. minutes .. requests
  local bytes = head.bytes + #entry
  redis.call('XADD', keys.outbox, format('%d-0', number), 'token', token, 'entry', entry, 'bytes', format('%d', bytes))
  head.entry, head.seq, head.token, head.clock, head.bytes = number, seq, token, step.now, bytes
  return label
end

---@param period integer
---@param digests string[]
function commit.keys(period, digests)
  bulk('SADD', keys.dedup(period), digests)
end

---Stores every change but the head's.
function commit.state()
  commit.keys(step.head.period, dedup.added)
  store_counters()
  if step.edits > 0 then
    require('lib.commit_edits')()
  end
  store_stock()
  store_holds()
  if step.lined then
    require('lib.commit_lines')()
  end
  for day, units in pairs(ranking.added) do
    add_to_ranking(keys.day(day), units)
    add_to_ranking(keys.window, units)
  end
end

---Forgets the keys of two periods ago, whose set the new period takes over.
function commit.new_period()
  local set = keys.dedup(step.head.period)
  redis.call('UNLINK', set)
  redis.call('SADD', set, '')
end

return commit
