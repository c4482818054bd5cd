-- What the locations leave of the day's sales is that of the orders with none.
SELECT concat(location, ' ', payment) COLLATE "C" AS key, location, payment,
    sum(orders)::bigint, sum(total)::text, sum(refunded)::text, sum(points)::text, sum(points_refunded)::text
FROM (
    SELECT NULL AS location, payment, orders, total, refunded, points, points_refunded FROM till.daily_sales WHERE shop = $1 AND day = days.day
    UNION ALL
    SELECT location, split_part(pair, E'\x01', 2), sign * orders, sign * total, sign * refunded, sign * points, sign * points_refunded
    FROM till.location_sales, LATERAL (VALUES (split_part(pair, E'\x01', 1), 1), (NULL, -1)) AS twice (location, sign)
    WHERE shop = $1 AND day = days.day
) signed
GROUP BY location, payment HAVING sum(orders) > 0 OR sum(refunded) > 0
