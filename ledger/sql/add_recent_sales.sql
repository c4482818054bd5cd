WITH begun AS (INSERT INTO till.folds (shop) VALUES ($1) ON CONFLICT DO NOTHING)
INSERT INTO till.recent_sales (shop, seq, day, skus, units, totals, held) VALUES ($1, $2, $3, $4, $5, $6, $7)
