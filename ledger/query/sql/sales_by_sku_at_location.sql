SELECT '.' || sku AS key, nullif(sku, ''), sum(units_sold)::bigint, sum(total)::text, sum(units_refunded)::bigint, sum(refunded)::text
FROM (
    SELECT split_part(pair, E'\x01', 2) AS sku, * FROM till.location_units
    WHERE shop = $1 AND day = days.day AND pair >= $6 AND pair < $6 || E'\x02' ORDER BY pair
) there
WHERE units_sold > 0 OR units_refunded > 0 OR refunded > 0 GROUP BY sku
