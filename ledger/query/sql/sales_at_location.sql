SELECT split_part(pair, E'\x01', 2) AS key, $6, split_part(pair, E'\x01', 2), orders, total::text, refunded::text, points::text, points_refunded::text
FROM till.location_sales WHERE shop = $1 AND day = days.day AND pair > $6 AND pair < $6 || E'\x02' ORDER BY pair
