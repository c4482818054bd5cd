INSERT INTO till.waits (shop, spot, seq, lot, expires_at, quantity, sku, seconds)
SELECT * FROM unnest($1::integer[], $2::bytea[], $3::bigint[], $4::bigint[], $5::timestamptz[], $6::integer[], $7::text[], $8::bigint[])
