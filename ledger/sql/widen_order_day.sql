INSERT INTO till.order_days AS d (shop, day, first_seq, last_seq) VALUES ($1, $2, $3, $4)
ON CONFLICT (shop, day) DO UPDATE
SET first_seq = least(d.first_seq, excluded.first_seq), last_seq = greatest(d.last_seq, excluded.last_seq)
