-- Points pay a debt first, and what a balance cannot cover becomes one.
INSERT INTO till.balances AS t (points, owed, shop, customer)
SELECT greatest(amount, 0), greatest(-amount, 0), shop, customer
FROM unnest($1::bigint[], $2::integer[], $3::text[]) AS asked (amount, shop, customer)
ON CONFLICT (shop, customer) DO UPDATE
SET points = greatest(t.points - t.owed + excluded.points - excluded.owed, 0),
    owed = greatest(t.owed - t.points + excluded.owed - excluded.points, 0)
