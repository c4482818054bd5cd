-- commit_lines: the part of commit.lua that only a call with a line needs.

local bulk = require('lib.bulk')
local items = require('view.items')
local keys = require('lib.keys')
local line = require('lib.line')
local step = require('view.step')
local wait_record = require('lib.wait_record')
local waits = require('view.waits')

local format = string.format

---@class Additions The arguments that add some waiting orders to each key.
---@field records string[]
---@field ends string[]
---@field members string[]

---@return Additions
local function additions()
  local records, ends, members, n = {}, {}, {}, 0
  local scores = {} ---@type table<integer, string> A crowd has few distinct times.
  for spot, order in pairs(waits.joined) do
    local expires_at = order.expires_at
    scores[expires_at] = scores[expires_at] or format('%d', expires_at)
    records[n + 1], records[n + 2] = spot, wait_record.pack(order)
    members[#members + 1] = '0'
    members[#members + 1] = wait_record.member(order, spot)
    if order.wait.seconds then
      members[#members + 1] = '0'
      members[#members + 1] = wait_record.early_member(order, spot)
    else
      ends[#ends + 1] = scores[expires_at]
      ends[#ends + 1] = spot
    end
    n = n + 2
  end
  return { records = records, ends = ends, members = members }
end

local function store_waits()
  local spots, members = {}, {}
  for spot, order in pairs(waits.left) do
    spots[#spots + 1], members[#members + 1] = spot, wait_record.member(order, spot)
    members[#members + 1] = order.wait.seconds and wait_record.early_member(order, spot)
  end
  bulk('HDEL', keys.waits, spots)
  bulk('ZREM', keys.wait_ends, spots)
  bulk('ZREM', keys.line, members)

  local added = waits.loaded or additions()
  bulk('HSET', keys.waits, added.records)
  bulk('ZADD', keys.wait_ends, added.ends)
  bulk('ZADD', keys.line, added.members)
end

---@param at integer?
---@return string
local function score(at)
  return at and format('%d', at) or '+inf'
end

---@param sku string
local function schedule(sku)
  local item = items.by_sku[sku]
  if item and item.stock.waiting then
    redis.call('ZADD', keys.turns, score(line.next_turn(item)), sku)
    redis.call('ZADD', keys.sale_ends, score(line.next_ending(item)), sku)
  else
    redis.call('ZREM', keys.turns, sku)
    redis.call('ZREM', keys.sale_ends, sku)
  end
end

---@param ... string Zsets by time.
---@return integer?
local function earliest(...)
  local at
  for _, key in ipairs({ ... }) do
    local first = redis.call('ZRANGE', key, '0', '0', 'WITHSCORES')
    if first[1] ~= '' then -- The sentinel comes first among those that are never due.
      at = math.min(at or math.huge, math.max(tonumber(first[2]), 1))
    end
  end
  return at
end

return function()
  store_waits()
  for sku in pairs(step.lined) do
    schedule(sku)
  end
  step.head.next_turn, step.head.next_departure = earliest(keys.turns), earliest(keys.wait_ends, keys.sale_ends)
end
