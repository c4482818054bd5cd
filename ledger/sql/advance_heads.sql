UPDATE till.shops
SET entry = new.entry, seq = new.seq, token = new.token, clock = new.clock, day = new.day, period = new.period,
    period_start = new.period_start, period_seq = new.period_seq, last_period_seq = new.last_period_seq,
    earn_basis_points = new.earn_rate, last_erasure = new.last_erasure, revision = revision + 1
FROM unnest(
    $1::integer[], $2::bigint[], $3::bigint[], $4::text[], $5::timestamptz[], $6::date[], $7::bigint[],
    $8::timestamptz[], $9::bigint[], $10::bigint[], $11::bigint[], $12::bigint[]
) AS new (number, entry, seq, token, clock, day, period, period_start, period_seq, last_period_seq, earn_rate, last_erasure)
WHERE shops.ctid = (SELECT ctid FROM till.shops s WHERE s.number = new.number)
