INSERT INTO till.entries (shop, epoch, entry, seq, token)
SELECT unnest($1::integer[]), unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]), unnest($5::text[])
