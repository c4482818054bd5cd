INSERT INTO till.items (shop, sku, definition)
SELECT shop, sku, definition::jsonb FROM unnest($1::integer[], $2::text[], $3::text[]) AS saved (shop, sku, definition)
ON CONFLICT (shop, sku) DO UPDATE SET definition = excluded.definition
