SELECT true FROM till.waitlists WHERE shop = $1 AND name = $2
UNION ALL
SELECT definition ->> 'waitlist' IS NULL FROM till.item_definitions WHERE shop = $1 AND sku = $2
UNION ALL
(SELECT true FROM till.item_definitions WHERE shop = $1 AND definition ->> 'waitlist' = $2 LIMIT 1)
