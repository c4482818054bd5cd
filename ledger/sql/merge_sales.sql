{take_sales}, merged AS (
    INSERT INTO till.recent_sales (shop, seq, day, piece, skus, units, totals, held)
    SELECT $1, (SELECT max(seq) FROM taken), day, piece, array_agg(sku), array_agg(units), array_agg(total), array_agg(held)
    FROM (SELECT *, 1 + (row_number() OVER () - 1) / $3::integer AS piece FROM summed) numbered
    GROUP BY day, piece
    RETURNING true
)
SELECT (SELECT count(*) FROM merged), EXISTS (SELECT FROM taken WHERE piece = 0)
