-- Works the orders table out again from the events, and lists the rows that differ.
WITH derived AS (
    SELECT DISTINCT ON (order_id)
        order_id AS id,
        json_build_object(
            'seq', min(seq) OVER history, 'last_seq', seq, 'version', count(*) OVER history,
            'status', data ->> 'status', 'customer', data ->> 'customer', 'reference', data ->> 'reference',
            'business_date', (data ->> 'business_date')::date, 'expires_at', (data ->> 'expires_at')::timestamptz,
            'found_by_date', true
        )::text AS fields
    FROM till.events
    WHERE shop = $1 AND order_id IS NOT NULL
    WINDOW history AS (PARTITION BY order_id)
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
    FROM till.orders
    WHERE shop = $1
)
SELECT id::text, coalesce(stored.fields, 'nothing'), coalesce(derived.fields, 'nothing')
FROM derived FULL JOIN stored USING (id)
WHERE derived.fields IS DISTINCT FROM stored.fields
LIMIT $2
