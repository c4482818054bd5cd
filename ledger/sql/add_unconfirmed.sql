INSERT INTO till.unconfirmed_orders (shop, id, seq, last_seq, version, status, business_date, expires_at)
SELECT unnest($1::integer[]), unnest($2::uuid[]), unnest($3::bigint[]), unnest($4::bigint[]), unnest($5::bigint[]), unnest($6::text[]),
    unnest($7::date[]), unnest($8::timestamptz[])
