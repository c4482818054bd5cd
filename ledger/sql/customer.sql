-- What an erasure must know. Events that an earlier one has yet to rewrite do not count.
SELECT s.epoch, s.seq,
    coalesce((
        SELECT seq FROM till.records WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 AND seq > erased.seq
        ORDER BY customer, seq LIMIT 1
    ), 0),
    (
        SELECT count(*) FROM (SELECT * FROM till.records WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 ORDER BY customer, seq OFFSET 0) r
        WHERE version = 1 AND type <> 'order.confirmed'
            AND (SELECT status IN ('waiting', 'held') FROM till.unconfirmed_orders WHERE id = r.order_id)
    )
FROM till.shops s, (SELECT coalesce(max(seq), 0) AS seq FROM till.erasures WHERE shop = $1 AND customer = $2) erased
WHERE s.number = $1
