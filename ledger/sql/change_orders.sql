-- Each order must be at the version that its change starts from. The new records are in already, and their index
-- has refused any version that was taken.
WITH change AS MATERIALIZED (
    SELECT new.*, old.place, old.business_date AS old_date,
        coalesce(old.seq, (SELECT seq FROM till.records WHERE order_id = new.id ORDER BY version LIMIT 1)) AS seq
    FROM (
        SELECT unnest($1::integer[]) AS shop, unnest($2::uuid[]) AS id, unnest($3::bigint[]) AS from_version, unnest($4::bigint[]) AS last_seq,
            unnest($5::bigint[]) AS version, unnest($6::text[]) AS status, unnest($7::date[]) AS business_date,
            unnest($8::timestamptz[]) AS expires_at
    ) new
    LEFT JOIN LATERAL (SELECT ctid AS place, * FROM till.unconfirmed_orders WHERE id = new.id LIMIT 1) old ON true
    WHERE new.from_version = coalesce(old.version, (SELECT version FROM till.records WHERE order_id = new.id AND version = new.from_version))
), confirmed AS (
    DELETE FROM till.unconfirmed_orders WHERE ctid = ANY (ARRAY(SELECT place FROM change WHERE status = 'confirmed'))
), unconfirmed AS (
    INSERT INTO till.unconfirmed_orders (shop, id, seq, last_seq, version, status, business_date, expires_at)
    SELECT shop, id, seq, last_seq, version, status, business_date, expires_at FROM change WHERE status <> 'confirmed'
    ON CONFLICT (id) DO UPDATE SET last_seq = excluded.last_seq, version = excluded.version, status = excluded.status,
        business_date = excluded.business_date, expires_at = excluded.expires_at
), widened AS ( -- A hold moves to the day on which it is confirmed.
    INSERT INTO till.order_days AS d (shop, day, first_seq, last_seq)
    SELECT shop, business_date, min(seq), max(seq) FROM change WHERE business_date <> old_date GROUP BY shop, business_date
    ON CONFLICT (shop, day) DO UPDATE
    SET first_seq = least(d.first_seq, excluded.first_seq), last_seq = greatest(d.last_seq, excluded.last_seq)
)
SELECT till.reject('it changes an order from a version that is not the last') FROM change HAVING count(*) < cardinality($1)
