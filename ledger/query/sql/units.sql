SELECT sku, units FROM till.folded_units WHERE shop = $1 AND day BETWEEN $2 AND $3
UNION ALL
SELECT sku, units FROM till.recent_units WHERE shop = $1 AND day BETWEEN $2 AND $3
