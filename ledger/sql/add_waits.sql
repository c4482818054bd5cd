INSERT INTO till.waits (shop, spot, seq, lot, expires_at, seconds, waitlist, want, want_id, waits_from, early_rank)
SELECT * FROM unnest(
    $1::integer[], $2::bytea[], $3::bigint[], $4::bigint[], $5::timestamptz[], $6::bigint[], $7::text[], $8::text[], $9::text[],
    $10::text[], $11::bigint[]
)
