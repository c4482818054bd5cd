-- An order's events after the seq $3, oldest first. The subqueries keep the planner to the index of orders.
SELECT * FROM (
    SELECT {format_1} FROM (SELECT * FROM till.events_1 WHERE order_id = $2 OFFSET 0) e WHERE shop = $1 AND seq > $3
    UNION ALL
    SELECT {record} FROM (SELECT * FROM till.records WHERE order_id = $2 OFFSET 0) e WHERE shop = $1 AND seq > $3
) e
ORDER BY seq LIMIT $4
