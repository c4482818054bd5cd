(SELECT {format_1} FROM till.events_1 e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq)
UNION ALL
(SELECT {record} FROM till.records e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq)
ORDER BY seq
