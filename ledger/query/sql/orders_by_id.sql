-- The last event of each order, with its place among those asked for, where its shop stands, and the
-- alias and payment mark that it is about to get, if an erasure has yet to reach it.
SELECT {record}, asked.place, s.epoch, s.period, s.last_erasure, s.decided_by <> 'redis', coalesce((
    SELECT alias FROM till.erasures x
    WHERE s.last_erasure > e.seq AND x.shop = asked.shop AND x.customer = e.customer AND x.seq > e.seq
    ORDER BY x.seq LIMIT 1
), ''),
    CASE WHEN s.last_erasure > e.seq THEN till.mark(e.payment_reference) ELSE '' END
FROM unnest($1::integer[], $2::uuid[]) WITH ORDINALITY AS asked (shop, id, place),
LATERAL (SELECT * FROM till.records WHERE order_id = asked.id ORDER BY version DESC LIMIT 1) e,
LATERAL (SELECT epoch, period, last_erasure, decided_by FROM till.shops WHERE number = asked.shop LIMIT 1) s
WHERE e.shop = asked.shop
