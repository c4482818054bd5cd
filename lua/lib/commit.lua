-- commit: stores what the view has gathered. No rule writes, so a refusal leaves nothing behind.

local keys = require('lib.keys')
local view = require('lib.view')
local wire = require('lib.wire')

local FORMAT = 1 -- Of an outbox entry.
local MAX_ARGUMENTS = 4000 -- unpack fails at 8,000. Even, so that pairs stay together.

local commit = {}

---@param command string
---@param key string
---@param arguments any[]
local function call_in_parts(command, key, arguments)
  for first = 1, #arguments, MAX_ARGUMENTS do
    redis.call(command, key, unpack(arguments, first, math.min(first + MAX_ARGUMENTS - 1, #arguments)))
  end
end

---@param key string
---@param numbers table<string, integer>
local function store_numbers(key, numbers)
  local arguments, n = {}, 0
  for field, number in pairs(numbers) do
    arguments[n + 1], arguments[n + 2], n = field, string.format('%d', number), n + 2
  end
  call_in_parts('HSET', key, arguments)
end

local function store_items()
  for sku, old_product in pairs(view.old_products) do
    local item = view.stock[sku]
    redis.call('HSET', keys.items, sku, cmsgpack.pack(item.definition))
    if old_product ~= '' and old_product ~= item.product then
      redis.call('ZREM', keys.catalog, old_product .. '\0' .. sku)
    end
    redis.call('ZADD', keys.catalog, '0', '\0' .. sku, '0', item.product .. '\0' .. sku)
  end
  for sku, item in pairs(view.stock) do
    redis.call('HSET', keys.stock, sku, cmsgpack.pack(wire.pack_stock(item)))
    if item.restock_to and not item.unlimited and item.available + item.held < item.restock_to then
      redis.call('ZADD', keys.low, '0', sku)
    elseif item.restock_to or view.old_products[sku] then
      redis.call('ZREM', keys.low, sku)
    end
  end
end

local function store_holds()
  if next(view.holds) == nil then
    return
  end
  for id, order in pairs(view.holds) do
    if order then
      redis.call('HSET', keys.holds, id, cmsgpack.pack(wire.pack_order(order)))
      redis.call('ZADD', keys.expiry, order.expires_at, id)
    else
      redis.call('HDEL', keys.holds, id)
      redis.call('ZREM', keys.expiry, id)
    end
  end
  local first = redis.call('ZRANGE', keys.expiry, '0', '0', 'WITHSCORES')
  view.head.next_expiry = first[1] == '' and 0 or tonumber(first[2])
end

---@param key string
---@param units table<string, integer>
local function add_to_ranking(key, units)
  for sku, n in pairs(units) do
    if n ~= 0 and redis.call('ZINCRBY', key, -n, sku) == '0' then
      redis.call('ZREM', key, sku)
    end
  end
end

---Appends the view's events to the outbox. It comes first, as the likeliest write to fail.
---@param token string
---@return string entry
function commit.entry(token)
  local head = view.head
  local number, seq = head.entry + 1, head.seq + #view.events
  local entry = cmsgpack.pack({
    FORMAT, head.epoch, number, seq, token, head.token, view.now, head.day, head.period, view.events,
  })
  redis.call('XADD', keys.outbox, string.format('%d-0', number), 'token', token, 'entry', entry)
  head.entry, head.seq, head.token, head.clock = number, seq, token, view.now
  return entry
end

---@param period integer
---@param digests string[]
function commit.keys(period, digests)
  call_in_parts('SADD', keys.dedup(period), digests)
end

---Stores every change but the head's.
function commit.state()
  commit.keys(view.head.period, view.new_keys)
  store_numbers(keys.points, view.balances)
  store_numbers(keys.counts, view.counts)
  store_items()
  store_holds()
  for day, units in pairs(view.units) do
    add_to_ranking(keys.day(day), units)
    add_to_ranking(keys.window, units)
  end
end

---Forgets the keys of two periods ago, whose set the new period takes over.
function commit.new_period()
  local set = keys.dedup(view.head.period)
  redis.call('UNLINK', set)
  redis.call('SADD', set, '')
end

return commit
