DELETE FROM till.waits WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM till.waits w WHERE w.shop = ended.shop AND w.spot = ended.spot)
    FROM unnest($1::integer[], $2::bytea[]) AS ended (shop, spot)
))
