INSERT INTO till.allowances (shop, customer, limit_group, units)
SELECT $1, customer, limit_group, units + coalesce((
    SELECT a.units FROM till.allowances a
    WHERE a.shop = $1 AND a.customer = add.customer AND a.limit_group = add.limit_group
), 0)
FROM unnest($2::text[], $3::text[], $4::bigint[]) AS add (customer, limit_group, units)
ON CONFLICT (shop, customer, limit_group) DO UPDATE SET units = excluded.units
