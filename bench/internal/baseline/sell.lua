-- sell: one order of one item, as a shop without till would write it.
--
-- Keys    prices, stock, points, orders: hashes by SKU, SKU, customer and idempotency key
-- Args    order id, idempotency key, customer, SKU, quantity
-- Returns "ID TOTAL" of the first order under the key, or an error that names the refusal

local prices, stock, points, orders = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local id, key, customer, sku, quantity = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])

local earlier = redis.call('HGET', orders, key)
if earlier then
  return earlier
end
if (tonumber(redis.call('HGET', stock, sku)) or 0) < quantity then
  return redis.error_reply('REFUSED sold_out')
end
local total = redis.call('HGET', prices, sku) * quantity
if (tonumber(redis.call('HGET', points, customer)) or 0) < total then
  return redis.error_reply('REFUSED insufficient_points')
end

local order = string.format('%s %d', id, total)
redis.call('HINCRBY', stock, sku, -quantity)
redis.call('HINCRBY', points, customer, -total)
redis.call('HSET', orders, key, order)
return order
