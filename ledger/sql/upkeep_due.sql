-- Until it decides a shop, the ledger has no outlook, and so cannot tell that the waitlists have nothing due.
SELECT asked, first_hold.expires_at, coalesce(
    first_hold.expires_at <= $2
    OR (SELECT expires_at FROM till.waits WHERE shop = asked AND seconds = 0 ORDER BY expires_at LIMIT 1) <= $2
    OR (SELECT value FROM till.outlooks WHERE shop = asked AND kind = 'due' ORDER BY value LIMIT 1) <= $3
    OR (SELECT decided_by = 'redis' FROM till.shops WHERE number = asked)
        AND (SELECT true FROM till.item_definitions WHERE shop = asked AND awaited > 0 LIMIT 1), false
)
FROM unnest($1::integer[]) AS asked
LEFT JOIN LATERAL (SELECT expires_at FROM till.unconfirmed_orders WHERE shop = asked AND status = 'held' ORDER BY expires_at LIMIT 1) first_hold ON true
