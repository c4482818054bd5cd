-- The units of each day at the location $6, but for those of items that have been deleted since.
SELECT sku, units FROM (SELECT DISTINCT day FROM till.daily_sales WHERE shop = $1 AND day BETWEEN $2 AND $3) days, LATERAL (
    SELECT split_part(pair, E'\x01', 2) AS sku, split_part(pair, E'\x01', 3) AS life, units FROM till.location_units
    WHERE shop = $1 AND day = days.day AND pair > $6 AND pair < $6 || E'\x02' ORDER BY pair
) there
WHERE life = coalesce((SELECT nullif(times, 0)::text FROM till.item_deletions d WHERE shop = $1 AND d.sku = there.sku), '')
