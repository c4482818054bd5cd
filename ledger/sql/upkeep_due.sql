SELECT asked, first_hold.expires_at, coalesce(
    first_hold.expires_at <= $2
    OR (SELECT expires_at FROM till.waits WHERE shop = asked AND seconds = 0 ORDER BY expires_at LIMIT 1) <= $2
    OR (SELECT true FROM till.items i WHERE shop = asked AND {is_due} LIMIT 1), false
)
FROM unnest($1::integer[]) AS asked
LEFT JOIN LATERAL (SELECT expires_at FROM till.unconfirmed_orders WHERE shop = asked AND status = 'held' ORDER BY expires_at LIMIT 1) first_hold ON true
