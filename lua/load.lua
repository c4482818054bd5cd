#!lua
-- load: adds one chunk of state to an epoch that is being loaded. Chunks are counted, so none is
-- added twice, and one that a restart or a failover lost is missed by the next.
--
-- ARGV    the number of chunks before this one; the chunk, packed by encode.go
-- Returns 'done' or 'refused'

local commit = require('lib.commit')
local heads = require('lib.head')
local keys = require('lib.keys')
local view = require('lib.view')
local wire = require('lib.wire')

local head = heads.read()
if not head or head.state ~= 'loading' or head.loaded ~= tonumber(ARGV[1]) or not keys.all_exist() then
  return 'refused'
end
view.head = head

local definitions, stock, customers, points, counts, units, holds, digests, older_digests = cmsgpack.unpack(ARGV[2])
for _, each in ipairs(definitions) do
  view.define(each[1], each[2])
end
for _, each in ipairs(stock) do
  local item, add = view.edit_stock(each[1]), each[2]
  item.available, item.held = item.available + add[1], item.held + add[2]
  item.held_unlimited, item.sold = item.held_unlimited + add[3], item.sold + add[4]
end
view.fetch_balances(customers)
for i, customer in ipairs(customers) do
  view.add_points(customer, points[i])
end
for _, each in ipairs(counts) do
  view.add_count(unpack(each))
end
for _, each in ipairs(units) do
  view.add_units(unpack(each))
end
for _, each in ipairs(holds) do
  view.holds[each[1]] = each[2] and wire.unpack_order(each[2])
end

commit.state()
commit.keys(head.period, digests)
commit.keys(head.period - 1, older_digests)
head.loaded = head.loaded + 1
heads.write(head)
return 'done'
