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

local head = heads.read()
if not head or head.state ~= 'loading' or head.loaded ~= tonumber(ARGV[1]) or not keys.all_exist() then
  return 'refused'
end
step.head = head

local chunk = cmsgpack.unpack(ARGV[2])
for sku, definition in pairs(chunk.definitions) do
  items.define(sku, definition)
end
for sku, added in pairs(chunk.stock) do
  local stock = items.edit_stock(sku)
  for name, count in pairs(added) do
    stock[name] = (stock[name] or 0) + count
  end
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

commit.state()
commit.keys(head.period, chunk.digests)
commit.keys(head.period - 1, chunk.older_digests)
head.loaded = head.loaded + 1
heads.write(head)
return 'done'
