-- Works the index of orders out again from the events, and lists the rows that differ.
WITH history AS (
    SELECT order_id, seq, till.feed_data(r) AS data FROM till.records r
    WHERE shop = $1 AND order_id IN (
        SELECT order_id FROM till.records WHERE shop = $1 AND (version > 1 OR type IN ('order.held', 'order.waiting'))
        UNION ALL
        SELECT id FROM till.unconfirmed_orders WHERE shop = $1
    )
), derived AS (
    SELECT DISTINCT ON (order_id)
        order_id AS id, min(seq) OVER one_order AS seq, seq AS last_seq, count(*) OVER one_order AS version, data ->> 'status' AS status,
        (data ->> 'business_date')::date AS business_date, (data ->> 'expires_at')::timestamptz AS expires_at
    FROM history
    WINDOW one_order AS (PARTITION BY order_id)
    ORDER BY order_id, history.seq DESC
)
SELECT id::text, coalesce(to_json(stored)::text, 'nothing'), coalesce(to_json(wanted)::text, 'nothing')
FROM (SELECT * FROM derived WHERE status <> 'confirmed') wanted
FULL JOIN (SELECT id, seq, last_seq, version, status, business_date, expires_at FROM till.unconfirmed_orders WHERE shop = $1) stored USING (id)
WHERE to_json(wanted)::text IS DISTINCT FROM to_json(stored)::text
UNION ALL
SELECT id::text, 'not found by date', business_date::text
FROM (
    SELECT id, seq, business_date FROM derived
    UNION ALL
    SELECT order_id, seq, day FROM till.records WHERE shop = $1 AND version = 1 AND type = 'order.confirmed'
) o LEFT JOIN till.order_days d ON d.shop = $1 AND d.day = business_date
WHERE (seq BETWEEN d.first_seq AND d.last_seq) IS NOT TRUE
UNION ALL
SELECT coalesce(r.order_id::text, 'at seq ' || seq), coalesce(w.fields, 'in no waitlist'), coalesce(r.fields, 'in no waitlist')
FROM (
    SELECT seq, format('waiting with lot %s, until %s or for %s s', lot, expires_at, seconds) AS fields
    FROM till.waits WHERE shop = $1
) w FULL JOIN (
    SELECT seq, order_id, format('waiting with lot %s, until %s or for %s s',
        detail -> 'wait' ->> 'lot', (data ->> 'expires_at')::timestamptz, coalesce(detail -> 'wait' ->> 'seconds', '0')) AS fields
    FROM till.records joined
    WHERE shop = $1 AND type = 'order.waiting'
        AND NOT EXISTS (SELECT FROM till.records later WHERE later.order_id = joined.order_id AND later.version = 2)
) r USING (seq)
WHERE w.fields IS DISTINCT FROM r.fields
UNION ALL
SELECT 'of draw ' || coalesce(commitment, draw::text), 'one of ' || coalesce(listed, 0) || ' entries', coalesce(entries, 0)::text
FROM (SELECT *, ('x' || left(commitment, 16))::bit(64)::bigint AS draw FROM till.draw_sizes WHERE shop = $1) sizes
FULL JOIN (SELECT draw, count(*) AS listed FROM till.draw_entries WHERE shop = $1 GROUP BY draw) lists USING (draw)
WHERE coalesce(entries, 0) <> coalesce(listed, 0)
LIMIT $2
