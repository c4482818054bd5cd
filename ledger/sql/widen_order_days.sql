INSERT INTO till.order_days AS d (shop, day, first_seq, last_seq)
SELECT * FROM unnest($1::integer[], $2::date[], $3::bigint[], $4::bigint[])
ON CONFLICT (shop, day) DO UPDATE
SET first_seq = least(d.first_seq, excluded.first_seq), last_seq = greatest(d.last_seq, excluded.last_seq)
