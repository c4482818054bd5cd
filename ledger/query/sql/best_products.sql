-- An item with no product is its own, even if a product has the name of its SKU.
SELECT (array_agg(sku ORDER BY units DESC, sku))[1], (array_agg(name ORDER BY units DESC, sku))[1], sum(units)::bigint,
    coalesce(product, sku) COLLATE "C"
FROM (SELECT sku, sum(units) AS units FROM ({units}) sold GROUP BY sku HAVING sum(units) > 0) items,
LATERAL (SELECT product, definition ->> 'name' AS name FROM till.item_definitions d WHERE shop = $1 AND d.sku = items.sku LIMIT 1) item
GROUP BY 4, product IS NULL ORDER BY 3 DESC, 4, product IS NULL OFFSET $4 LIMIT $5
