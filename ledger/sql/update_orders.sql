-- Returns how many orders were at the version that their change started from.
WITH updated AS (
    UPDATE till.orders
    SET version = new.version, last_seq = new.last_seq, status = new.status,
        business_date = new.business_date, expires_at = new.expires_at
    FROM unnest($2::uuid[], $3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::date[], $8::timestamptz[])
        AS new (id, from_version, version, last_seq, status, business_date, expires_at)
    WHERE orders.id = new.id AND orders.version = new.from_version
    RETURNING orders.seq, orders.business_date
), widened AS (
    INSERT INTO till.order_days AS d (shop, day, first_seq, last_seq)
    SELECT $1, business_date, min(seq), max(seq) FROM updated GROUP BY business_date
    ON CONFLICT (shop, day) DO UPDATE
    SET first_seq = least(d.first_seq, excluded.first_seq), last_seq = greatest(d.last_seq, excluded.last_seq)
)
SELECT count(*) FROM updated
