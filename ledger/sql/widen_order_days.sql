MERGE INTO till.order_days d USING (
    SELECT *, (SELECT ctid FROM till.order_days WHERE shop = new.shop AND day BETWEEN new.day AND new.day ORDER BY day DESC LIMIT 1) AS place
    FROM (SELECT unnest($1::integer[]) AS shop, unnest($2::date[]) AS day, unnest($3::bigint[]) AS first_seq, unnest($4::bigint[]) AS last_seq) new
    OFFSET 0
) new ON d.ctid = new.place
WHEN MATCHED THEN UPDATE SET first_seq = least(d.first_seq, new.first_seq), last_seq = greatest(d.last_seq, new.last_seq)
WHEN NOT MATCHED THEN INSERT VALUES (shop, day, first_seq, last_seq)
