SELECT sku, (SELECT definition ->> 'name' FROM till.item_definitions d WHERE shop = $1 AND d.sku = best.sku), units, ''
FROM (
    SELECT sku, sum(units)::bigint AS units FROM ({units}) sold GROUP BY sku HAVING sum(units) > 0 ORDER BY 2 DESC, sku OFFSET $4 LIMIT $5
) best ORDER BY units DESC, sku
