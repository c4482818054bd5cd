-- commit: stores what the view has gathered. No rule writes, so a refusal leaves nothing behind.

local counters = require('view.counters')
local dedup = require('view.dedup')
local holds = require('view.holds')
local items = require('view.items')
local keys = require('lib.keys')
local ranking = require('view.ranking')
local step = require('view.step')

local FORMAT = 2 -- Of an outbox entry.
local MAX_ARGUMENTS = 4000 -- unpack fails at 8,000. Even, so that pairs stay together.

local format = string.format

local commit = {}

---@param command string
---@param key string
---@param arguments any[]
local function call_in_parts(command, key, arguments)
  for first = 1, #arguments, MAX_ARGUMENTS do
    redis.call(command, key, unpack(arguments, first, math.min(first + MAX_ARGUMENTS - 1, #arguments)))
  end
end

local function store_counters()
  local fields, n = {}, 0
  for field, value in pairs(counters.changed) do
    fields[n + 1], fields[n + 2], n = field, format('%d', value), n + 2
  end
  call_in_parts('HSET', keys.counters, fields)
end

local function store_definitions()
  for sku, old_product in pairs(items.saved) do
    local definition = items.by_sku[sku].definition
    local product = definition.product or ''
    redis.call('HSET', keys.items, sku, cmsgpack.pack(definition))
    if old_product ~= '' and old_product ~= product then
      redis.call('ZREM', keys.catalog, old_product .. '\0' .. sku)
    end
    redis.call('ZADD', keys.catalog, '0', '\0' .. sku, '0', product .. '\0' .. sku)
  end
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
  call_in_parts('HSET', keys.holds, packed)
  call_in_parts('ZADD', keys.expiry, expiries)
  call_in_parts('HDEL', keys.holds, ended)
  call_in_parts('ZREM', keys.expiry, ended)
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
  call_in_parts('SADD', keys.dedup(period), digests)
end

---Stores every change but the head's.
function commit.state()
  commit.keys(step.head.period, dedup.added)
  store_counters()
  store_definitions()
  store_stock()
  store_holds()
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
