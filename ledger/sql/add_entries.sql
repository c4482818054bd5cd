INSERT INTO till.entries (shop, epoch, entry, seq, token)
SELECT * FROM unnest($1::integer[], $2::bigint[], $3::bigint[], $4::bigint[], $5::text[])
