WITH chained AS (
    INSERT INTO till.entries (shop, epoch, entry, seq, token)
    SELECT $1, $2, * FROM unnest($3::bigint[], $4::bigint[], $5::text[])
)
UPDATE till.shops
SET entry = $6, seq = $7, token = $8, clock = $9, day = $10, period = $11, period_start = $12,
    period_seq = $13, last_period_seq = $14, revision = revision + 1
WHERE number = $1
