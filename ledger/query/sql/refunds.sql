-- The refunds before a day and seq, back to the day $4, newest first.
SELECT {bare_record} FROM till.records e WHERE type = 'order.refunded' AND shop = $1 AND (day, seq) < ($2, $3) AND day >= $4 {there}
ORDER BY e.day DESC, e.seq DESC LIMIT $5
