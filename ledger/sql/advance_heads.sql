-- It takes the shops' locks, and fails unless each row is as its entries assume.
WITH advanced AS (
    UPDATE till.shops
    SET entry = new.entry, seq = new.seq, token = new.token, clock = new.clock, day = new.day, period = new.period,
        period_start = new.period_start, period_seq = new.period_seq, last_period_seq = new.last_period_seq,
        earn_basis_points = new.earn_rate, last_erasure = new.last_erasure, revision = shops.revision + 1
    FROM (
        SELECT unnest($1::integer[]) AS number, unnest($2::bigint[]) AS entry, unnest($3::bigint[]) AS seq, unnest($4::text[]) AS token,
            unnest($5::timestamptz[]) AS clock, unnest($6::date[]) AS day, unnest($7::bigint[]) AS period,
            unnest($8::timestamptz[]) AS period_start, unnest($9::bigint[]) AS period_seq, unnest($10::bigint[]) AS last_period_seq,
            unnest($11::bigint[]) AS earn_rate, unnest($12::bigint[]) AS last_erasure, unnest($13::bigint[]) AS revision,
            unnest($14::bigint[]) AS epoch, unnest($15::text[]) AS previous
    ) new
    WHERE shops.ctid = (SELECT ctid FROM till.shops s WHERE s.number BETWEEN new.number AND new.number ORDER BY s.number DESC LIMIT 1)
        AND (shops.revision, shops.epoch, shops.token) IS NOT DISTINCT FROM (new.revision, new.epoch, new.previous)
    RETURNING true
)
SELECT till.reject('a shop has changed') FROM advanced HAVING count(*) < cardinality($1)
