-- Returns how many orders were at the version that their change started from.
WITH change AS MATERIALIZED (
    SELECT *, (SELECT ctid FROM till.order_states s WHERE s.id = new.id) AS place
    FROM unnest(
        $1::integer[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::date[], $8::timestamptz[], $9::text[], $10::text[]
    ) AS new (shop, id, from_version, last_seq, version, status, business_date, expires_at, customer, reference)
), updated AS (
    UPDATE till.order_states s
    SET version = change.version, last_seq = change.last_seq, status = change.status,
        business_date = change.business_date, expires_at = change.expires_at
    FROM change
    WHERE s.ctid = change.place AND s.version = change.from_version
    RETURNING s.shop, s.seq, s.business_date
), inserted AS ( -- The first change to a plain sale.
    INSERT INTO till.order_states (shop, id, seq, last_seq, version, status, business_date, expires_at, customer, reference)
    SELECT shop, id, placed.seq, last_seq, version, status, business_date, expires_at, customer, nullif(reference, '')
    FROM change, LATERAL (SELECT r.seq FROM till.records r WHERE r.order_id = change.id ORDER BY r.version LIMIT 1) placed
    WHERE place IS NULL AND from_version = 1
    RETURNING true
), widened AS ( -- A hold moves to the day on which it is confirmed.
    INSERT INTO till.order_days AS d (shop, day, first_seq, last_seq)
    SELECT shop, business_date, min(seq), max(seq) FROM updated GROUP BY shop, business_date
    ON CONFLICT (shop, day) DO UPDATE
    SET first_seq = least(d.first_seq, excluded.first_seq), last_seq = greatest(d.last_seq, excluded.last_seq)
)
SELECT (SELECT count(*) FROM updated) + (SELECT count(*) FROM inserted)
