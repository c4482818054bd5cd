-- For lots in ascending order, counts the orders before the first, between it and the second, and so on.
SELECT width_bucket(lot, $3::bigint[]), count(*) FROM till.waits
WHERE shop = $1 AND waitlist = $2 AND lot < ($3::bigint[])[cardinality($3::bigint[])]
GROUP BY 1
