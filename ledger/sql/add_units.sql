INSERT INTO till.daily_units (shop, day, sku, units)
SELECT $1, day, sku, units + coalesce((
    SELECT u.units FROM till.daily_units u WHERE u.shop = $1 AND u.day = add.day AND u.sku = add.sku
), 0)
FROM unnest($2::date[], $3::text[], $4::bigint[]) AS add (day, sku, units)
ON CONFLICT (shop, day, sku) DO UPDATE SET units = excluded.units
