-- commit_edits: the part of commit.lua that stores what sellers say of items and coupons.

local items = require('view.items')
local keys = require('lib.keys')
local step = require('view.step')

---Returns an item's members of the catalog. catalog.go names them the same way.
---@param sku string
---@param definition Definition
---@return string[]
local function listings(sku, definition)
  local in_all, in_product = '\0' .. sku, (definition.product or '') .. '\0' .. sku
  if definition.active then
    return { in_all, in_product, '\2' .. in_all, '\2' .. in_product }
  end
  return { in_all, in_product }
end

---@param sku string
local function drop(sku)
  redis.call('HDEL', keys.items, sku)
  redis.call('HDEL', keys.stock, sku)
  redis.call('ZREM', keys.low, sku)
  redis.call('ZREM', keys.window, sku)
  for day = 1, keys.ranking_days do
    redis.call('ZREM', keys.day(day), sku)
  end
end

---@param sku string
---@param before Definition|false
---@param after Definition|false
local function relist(sku, before, after)
  if before and after and before.product == after.product and before.active == after.active then
    return
  elseif before then
    redis.call('ZREM', keys.catalog, unpack(listings(sku, before)))
  end
  if after then
    local scored = {}
    for i, member in ipairs(listings(sku, after)) do
      scored[2 * i - 1], scored[2 * i] = '0', member
    end
    redis.call('ZADD', keys.catalog, unpack(scored))
  end
end

return function()
  for sku in pairs(items.deleted) do
    drop(sku)
  end
  for sku, before in pairs(items.saved) do
    local after = items.by_sku[sku] and items.by_sku[sku].definition
    if after then
      redis.call('HSET', keys.items, sku, cmsgpack.pack(after))
    end
    relist(sku, before, after)
  end
  for code, coupon in pairs(step.coupons or {}) do
    redis.call('HSET', keys.coupons, code, cmsgpack.pack(coupon))
  end
end
