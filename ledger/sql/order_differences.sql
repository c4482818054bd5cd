-- Works the index of orders out again from the events, and lists the rows that differ.
WITH history AS (
    SELECT order_id, seq, till.feed_data(r) AS data FROM till.records r
    WHERE shop = $1 AND order_id IN (
        SELECT order_id FROM till.records WHERE shop = $1 AND (version > 1 OR type IN ('order.held', 'order.waiting'))
        UNION ALL
        SELECT id FROM till.order_states WHERE shop = $1 -- A plain sale may have a row.
    )
), derived AS (
    SELECT DISTINCT ON (order_id)
        order_id AS id,
        json_build_object(
            'seq', min(seq) OVER one_order, 'last_seq', seq, 'version', count(*) OVER one_order,
            'status', data ->> 'status', 'customer', data ->> 'customer', 'reference', data ->> 'reference',
            'business_date', (data ->> 'business_date')::date, 'expires_at', (data ->> 'expires_at')::timestamptz,
            'found_by_date', true
        )::text AS fields
    FROM history
    WINDOW one_order AS (PARTITION BY order_id)
    ORDER BY order_id, seq DESC
), stored AS (
    SELECT id,
        json_build_object(
            'seq', seq, 'last_seq', last_seq, 'version', version,
            'status', status, 'customer', customer, 'reference', reference,
            'business_date', business_date, 'expires_at', expires_at,
            'found_by_date', (
                SELECT seq BETWEEN d.first_seq AND d.last_seq FROM till.order_days d
                WHERE d.shop = $1 AND d.day = business_date
            )
        )::text AS fields
    FROM till.order_states
    WHERE shop = $1
)
SELECT id::text, coalesce(stored.fields, 'nothing'), coalesce(derived.fields, 'nothing')
FROM derived FULL JOIN stored USING (id)
WHERE derived.fields IS DISTINCT FROM stored.fields
UNION ALL
-- A plain sale is its own row, so only a search by date could miss it.
SELECT order_id::text, 'not found by date', r.day::text
FROM till.records r LEFT JOIN till.order_days d ON d.shop = $1 AND d.day = r.day
WHERE r.shop = $1 AND version = 1 AND type = 'order.confirmed' AND (seq BETWEEN d.first_seq AND d.last_seq) IS NOT TRUE
UNION ALL
SELECT coalesce(r.order_id::text, 'at seq ' || seq), coalesce(w.fields, 'not in line'), coalesce(r.fields, 'not in line')
FROM (
    SELECT seq, format('in line for %s × %s, with lot %s, until %s or for %s s', quantity, sku, lot, expires_at, seconds) AS fields
    FROM till.waits WHERE shop = $1
) w FULL JOIN (
    SELECT seq, order_id, format('in line for %s × %s, with lot %s, until %s or for %s s', lines -> 0 ->> 1, lines -> 0 ->> 0,
        detail -> 'wait' ->> 'lot', (data ->> 'expires_at')::timestamptz, coalesce(detail -> 'wait' ->> 'seconds', '0')) AS fields
    FROM till.records joined
    WHERE shop = $1 AND type = 'order.waiting'
        AND NOT EXISTS (SELECT FROM till.records later WHERE later.order_id = joined.order_id AND later.version = 2)
) r USING (seq)
WHERE w.fields IS DISTINCT FROM r.fields
LIMIT $2
