UPDATE till.items
SET turns = items.turns + add.turns, waiting = (
    SELECT array_agg(coalesce(had, 0) + added ORDER BY quantity)
    FROM unnest(items.waiting, add.waiting::bigint[]) WITH ORDINALITY AS counts (had, added, quantity)
    HAVING bool_or(coalesce(had, 0) + added <> 0)
)
FROM unnest($1::integer[], $2::text[], $3::text[], $4::bigint[]) AS add (shop, sku, waiting, turns)
WHERE items.ctid = (SELECT ctid FROM till.items i WHERE i.shop = add.shop AND i.sku = add.sku)
