-- A customer's events up to the seq $3, newest first. Those that an erasure has yet to rewrite are no longer theirs.
WITH erased AS (SELECT coalesce(max(seq), 0) AS seq FROM till.erasures WHERE shop = $1 AND customer = $2)
(
    SELECT {record} FROM till.records e WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 AND seq <= $3
        AND seq > (SELECT seq FROM erased)
    ORDER BY e.customer DESC, e.seq DESC LIMIT $4
) UNION ALL (
    SELECT {format_1} FROM till.events_1 e
    WHERE shop = $1 AND data ->> 'customer' IS NOT NULL AND (data ->> 'customer') COLLATE "C" = ANY (ARRAY[$2::text]) AND seq <= $3
        AND seq > (SELECT seq FROM erased)
    ORDER BY (data ->> 'customer') COLLATE "C" DESC, e.seq DESC LIMIT $4
)
LIMIT $4
