INSERT INTO till.stocks (shop, sku)
SELECT * FROM unnest($1::integer[], $2::text[]) AS new (shop, sku)
WHERE (SELECT true FROM till.stocks WHERE shop = new.shop AND sku BETWEEN new.sku AND new.sku ORDER BY sku DESC LIMIT 1) IS NULL
