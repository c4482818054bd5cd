-- An order's events after the seq $3, oldest first. The subquery keeps the planner to the index of orders.
SELECT {record} FROM (SELECT * FROM till.records WHERE order_id = $2 ORDER BY version OFFSET 0) e WHERE shop = $1 AND seq > $3 LIMIT $4
