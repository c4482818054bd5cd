-- The refunds before a day and seq, back to the day $4, newest first.
(
    SELECT {record} FROM till.records e WHERE type = 'order.refunded' AND shop = $1 AND (day, seq) < ($2, $3) AND day >= $4
    ORDER BY e.day DESC, e.seq DESC LIMIT $5
) UNION ALL (
    SELECT {format_1} FROM till.events_1 e WHERE type = 'order.refunded' AND shop = $1 AND (day, seq) < ($2, $3) AND day >= $4
    ORDER BY e.day DESC, e.seq DESC LIMIT $5
)
LIMIT $5
