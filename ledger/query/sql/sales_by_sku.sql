-- till.daily_units would sum the whole day for each page.
SELECT '.' || sku AS key, nullif(sku, ''), sum(units_sold)::bigint, sum(total)::text, sum(units_refunded)::bigint, sum(refunded)::text FROM (
    (
        SELECT sku, units_sold, total, units_refunded, refunded FROM till.folded_units
        WHERE shop = $1 AND day = days.day AND (day > $2 OR sku >= substr($3, 2)) AND (units_sold > 0 OR units_refunded > 0 OR refunded > 0)
        ORDER BY sku LIMIT $5 + 1
    )
    UNION ALL
    SELECT sku, units_sold, total, units_refunded, refunded FROM till.recent_units
    WHERE shop = $1 AND day = days.day AND (day > $2 OR sku >= substr($3, 2))
) parts
GROUP BY sku ORDER BY sku LIMIT $5 + 1
