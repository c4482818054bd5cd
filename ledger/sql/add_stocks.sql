INSERT INTO till.stocks (shop, sku) SELECT * FROM unnest($1::integer[], $2::text[]) ON CONFLICT DO NOTHING
