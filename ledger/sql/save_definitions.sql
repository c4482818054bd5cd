INSERT INTO till.items (shop, sku, definition)
SELECT $1, sku, definition::jsonb FROM unnest($2::text[], $3::text[]) AS saved (sku, definition)
ON CONFLICT (shop, sku) DO UPDATE SET definition = excluded.definition
