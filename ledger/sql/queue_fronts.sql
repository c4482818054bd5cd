-- The first members of some queues: of a want, or with none, of the early waits that count from an item's start.
SELECT w.* FROM unnest($2::text[], $3::text[], $4::bigint[]) AS asked (name, want_id, length), LATERAL (
    (
        SELECT 'q', waitlist, want, lot, spot FROM till.waits w
        WHERE shop = $1 AND waitlist = asked.name AND w.want_id = asked.want_id ORDER BY lot, spot LIMIT asked.length
    ) UNION ALL (
        SELECT 'e', waits_from, '', early_rank, spot FROM till.waits
        WHERE asked.want_id = '' AND shop = $1 AND waits_from = asked.name AND seconds > 0 ORDER BY early_rank, spot LIMIT asked.length
    )
) w
