-- It takes the shops' locks, and fails unless each row is as its entries assume.
WITH advanced AS (
    UPDATE till.shops
    SET entry = new.entry, seq = new.seq, token = new.token, clock = new.clock, day = new.day, period = new.period,
        period_start = new.period_start, period_seq = new.period_seq, last_period_seq = new.last_period_seq,
        earn_basis_points = new.earn_rate, last_erasure = new.last_erasure, revision = shops.revision + 1
    FROM unnest(
        $1::integer[], $2::bigint[], $3::bigint[], $4::text[], $5::timestamptz[], $6::date[], $7::bigint[],
        $8::timestamptz[], $9::bigint[], $10::bigint[], $11::bigint[], $12::bigint[], $13::bigint[], $14::bigint[], $15::text[]
    ) AS new (
        number, entry, seq, token, clock, day, period, period_start, period_seq, last_period_seq, earn_rate, last_erasure,
        revision, epoch, previous
    )
    WHERE shops.ctid = (SELECT ctid FROM till.shops s WHERE s.number BETWEEN new.number AND new.number ORDER BY s.number DESC LIMIT 1)
        AND (shops.revision, shops.epoch, shops.token) IS NOT DISTINCT FROM (new.revision, new.epoch, new.previous)
    RETURNING true
)
SELECT till.reject('a shop has changed') FROM advanced HAVING count(*) < cardinality($1)
