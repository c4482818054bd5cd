-- A customer's events up to the seq $3, newest first. Those that an erasure has yet to rewrite are no longer theirs.
SELECT {bare_record} FROM till.records e
WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 AND seq <= $3
    AND seq > (SELECT coalesce(max(seq), 0) FROM till.erasures WHERE shop = $1 AND customer = $2)
ORDER BY e.customer DESC, e.seq DESC LIMIT $4
