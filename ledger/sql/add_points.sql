INSERT INTO till.balances (shop, customer, points)
SELECT $1, customer, points + coalesce((
    SELECT b.points FROM till.balances b WHERE b.shop = $1 AND b.customer = add.customer
), 0)
FROM unnest($2::text[], $3::bigint[]) AS add (customer, points)
ON CONFLICT (shop, customer) DO UPDATE SET points = excluded.points
