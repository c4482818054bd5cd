#!lua
-- load: adds one chunk of state to an epoch that is being loaded. Chunks are counted, so none is
-- added twice, and one that a restart or a failover lost is missed by the next.
--
-- ARGV    the number of chunks before this one; the chunk, packed by chunk.go
-- Returns 'done' or 'refused'

local commit = require('lib.commit')
local counters = require('view.counters')
local heads = require('lib.head')
local holds = require('view.holds')
local items = require('view.items')
local keys = require('lib.keys')
local ranking = require('view.ranking')
local step = require('view.step')

---@param sku string
---@param added Stock
local function add_stock(sku, added)
  local stock, waiting = items.edit_stock(sku), added.waiting
  added.waiting = nil
  for name, count in pairs(added) do
    stock[name] = (stock[name] or 0) + count
  end
  if waiting then
    for quantity, orders in ipairs(stock.waiting or {}) do
      waiting[quantity] = waiting[quantity] + orders
    end
    stock.waiting = math.max(unpack(waiting)) > 0 and waiting or nil
    step.lined = step.lined or {}
    step.lined[sku] = true
  end
end

---@param changes { skus: string[], spots: string[], records: string[], ends: string[], members: string[] }
local function change_waits(changes)
  local waits, wait_record = require('view.waits'), require('lib.wait_record')
  local records = #changes.spots > 0 and redis.call('HMGET', keys.waits, unpack(changes.spots)) or {}
  for i, stored in ipairs(records) do
    if stored then
      local spot, order = changes.spots[i], wait_record.unpack(stored)
      waits.left[spot], step.lined[order.lines[1].sku] = order, true
    end
  end
  waits.loaded = changes
  for _, sku in ipairs(changes.skus) do
    step.lined[sku] = true
  end
end

local head = heads.read()
if not head or head.state ~= 'loading' or head.loaded ~= tonumber(ARGV[1]) or not keys.all_exist() then
  return 'refused'
end
step.head = head

local chunk = cmsgpack.unpack(ARGV[2])
for _, sku in ipairs(chunk.deleted) do
  items.delete(sku)
end
for code, coupon in pairs(chunk.coupons) do
  require('view.coupons').save(code, coupon)
end
for sku, definition in pairs(chunk.definitions) do
  items.define(sku, definition)
end
for sku, added in pairs(chunk.stock) do
  add_stock(sku, added)
end
counters.fetch(chunk.fields)
for i, field in ipairs(chunk.fields) do
  counters.add(field, chunk.amounts[i])
end
for _, sold in ipairs(chunk.units) do
  ranking.add(sold.day, sold.sku, sold.units)
end
for _, order in ipairs(chunk.holds) do
  holds.changed[order.id] = order
end
for _, id in ipairs(chunk.ended_holds) do
  holds.changed[id] = false
end
if chunk.waits then
  change_waits(chunk.waits)
end

commit.state()
commit.keys(head.period, chunk.digests)
commit.keys(head.period - 1, chunk.older_digests)
head.loaded = head.loaded + 1
heads.write(head)
return 'done'
