INSERT INTO till.unconfirmed_orders (shop, id, seq, last_seq, version, status, business_date, expires_at)
SELECT * FROM unnest($1::integer[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::date[], $8::timestamptz[])
