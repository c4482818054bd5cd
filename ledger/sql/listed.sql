-- The accounts of the kinds $3 and $4 whose subjects are some items, or pairs that begin with them.
SELECT found.* FROM unnest($2::text[]) AS sku, LATERAL (
    (SELECT $3::text, pair FROM till.awaited_in WHERE shop = $1 AND pair > sku AND pair < sku || E'\x02' AND orders > 0 ORDER BY pair)
    UNION ALL
    (SELECT kind, subject FROM till.outlooks WHERE shop = $1 AND kind = $4 AND subject >= sku AND subject < sku || E'\x02' ORDER BY subject)
) found
