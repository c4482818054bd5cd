SELECT '.' || sku AS key, nullif(sku, ''), units_sold, total::text, units_refunded, refunded::text FROM till.daily_units
WHERE shop = $1 AND day = days.day AND (day > $2 OR sku >= substr($3, 2)) AND (units_sold > 0 OR units_refunded > 0 OR refunded > 0)
ORDER BY sku LIMIT $5 + 1
