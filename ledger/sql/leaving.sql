-- Up to $3 waits that have run out by $2, or else of the line whose sale or early wait ended first.
WITH run_out AS (
    SELECT seq FROM till.waits WHERE shop = $1 AND seconds = 0 AND expires_at <= $2 ORDER BY expires_at, spot LIMIT $3
), ended AS (
    SELECT sku, coalesce(till.time_in(definition, 'ends_at') <= $2, false) AS sale_is_over, till.waits_from(definition) AS waits_from
    FROM till.items i
    WHERE shop = $1 AND waiting IS NOT NULL AND till.next_ending(i) <= $2 AND NOT EXISTS (SELECT FROM run_out)
    ORDER BY till.next_ending(i), sku LIMIT 1
)
SELECT e.*
FROM (
    SELECT seq FROM run_out
    UNION ALL
    SELECT seq FROM ended, LATERAL (
        SELECT seq FROM till.waits w WHERE sale_is_over AND shop = $1 AND w.sku = ended.sku ORDER BY quantity, lot, spot LIMIT $3
    ) w
    UNION ALL
    SELECT seq FROM ended, LATERAL (
        SELECT seq FROM till.waits w
        WHERE NOT sale_is_over AND shop = $1 AND w.sku = ended.sku AND seconds > 0
            AND seconds <= floor(extract(epoch FROM $2) - extract(epoch FROM waits_from))::bigint
        ORDER BY seconds, spot LIMIT $3
    ) w
) leaving,
LATERAL (SELECT {record} FROM till.records e WHERE shop = $1 AND seq = leaving.seq ORDER BY seq LIMIT 1) e
