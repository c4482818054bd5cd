MERGE INTO till.order_days d USING (
    SELECT *, (SELECT ctid FROM till.order_days WHERE shop = new.shop AND day BETWEEN new.day AND new.day ORDER BY day DESC LIMIT 1) AS place
    FROM unnest($1::integer[], $2::date[], $3::bigint[], $4::bigint[]) AS new (shop, day, first_seq, last_seq) OFFSET 0
) new ON d.ctid = new.place
WHEN MATCHED THEN UPDATE SET first_seq = least(d.first_seq, new.first_seq), last_seq = greatest(d.last_seq, new.last_seq)
WHEN NOT MATCHED THEN INSERT VALUES (shop, day, first_seq, last_seq)
