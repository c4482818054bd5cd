-- What an erasure must know. Events that an earlier one has yet to rewrite do not count.
SELECT s.epoch, s.seq,
    coalesce((
        SELECT seq FROM till.records WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 AND seq > erased.seq
        ORDER BY customer, seq LIMIT 1
    ), 0),
    (SELECT count(*) FILTER (WHERE status IN ('waiting', 'held')) FROM till.order_states WHERE shop = $1 AND customer = $2)
FROM till.shops s, (SELECT coalesce(max(seq), 0) AS seq FROM till.erasures WHERE shop = $1 AND customer = $2) erased
WHERE s.number = $1
