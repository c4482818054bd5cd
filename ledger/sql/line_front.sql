-- The first $4 orders for an item that want at most $3 units.
SELECT e.*
FROM (
    SELECT seq, lot, spot FROM generate_series(1, $3::integer) AS units,
    LATERAL (SELECT * FROM till.waits WHERE shop = $1 AND sku = $2 AND quantity = units ORDER BY lot, spot LIMIT $4) w
    ORDER BY lot, spot LIMIT $4
) front,
LATERAL (SELECT {record} FROM till.records e WHERE shop = $1 AND seq = front.seq ORDER BY seq LIMIT 1) e
ORDER BY front.lot, front.spot
