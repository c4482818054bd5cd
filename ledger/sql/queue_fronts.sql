-- The first members of some queues. That of the quantity $5 has the early orders, by the length of their wait.
SELECT asked.sku, asked.quantity, w.rank, w.spot
FROM unnest($2::text[], $3::integer[], $4::bigint[]) AS asked (sku, quantity, length), LATERAL (
    (
        SELECT lot AS rank, spot FROM till.waits
        WHERE shop = $1 AND sku = asked.sku AND quantity = asked.quantity ORDER BY lot, spot LIMIT asked.length
    ) UNION ALL (
        SELECT seconds, spot FROM till.waits
        WHERE asked.quantity = $5 AND shop = $1 AND sku = asked.sku AND seconds > 0 ORDER BY seconds, spot LIMIT asked.length
    )
) w
