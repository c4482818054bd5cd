-- Some rows for each day that has sales, after the day $2 and the key $3, and up to the day $4.
SELECT day, found.*
FROM (SELECT DISTINCT day FROM till.daily_sales WHERE shop = $1 AND day BETWEEN $2 AND $4 ORDER BY day) days, LATERAL ({rows}) found
WHERE (day, key) > ($2, $3) ORDER BY day, key LIMIT $5
