SELECT s.sku, coalesce(
    stockings > 0 AND (item ->> 'by_location')::boolean AND NOT (item ->> 'unlimited')::boolean
    AND (SELECT (value ->> 'active')::boolean FROM till.locations WHERE shop = $1 AND name = split_part(s.sku, E'\x01', 2))
    AND available + held < coalesce(
        CASE WHEN item -> 'overridden' IS NOT NULL THEN (SELECT value ->> 'restock_to' FROM till.overrides WHERE shop = $1 AND name = s.sku) END,
        item ->> 'restock_to'
    )::bigint, false
)
FROM (SELECT * FROM till.stocks WHERE shop = $1 AND sku > $2 ORDER BY sku LIMIT $3) s
LEFT JOIN LATERAL (
    SELECT definition AS item FROM till.item_definitions WHERE stockings > 0 AND shop = $1 AND sku = split_part(s.sku, E'\x01', 1) LIMIT 1
) d ON true
ORDER BY s.sku
