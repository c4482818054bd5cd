INSERT INTO till.order_states (shop, id, seq, last_seq, version, status, business_date, expires_at, customer, reference)
SELECT shop, id, seq, last_seq, version, status, business_date, expires_at, customer, nullif(reference, '')
FROM unnest(
    $1::integer[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::date[], $8::timestamptz[], $9::text[], $10::text[]
) AS new (shop, id, seq, last_seq, version, status, business_date, expires_at, customer, reference)
