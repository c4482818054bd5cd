-- Points pay a debt first, and what a balance cannot cover becomes one.
INSERT INTO till.balances AS t (shop, customer, points, owed)
SELECT shop, customer, greatest(points, 0), greatest(-points, 0) FROM {asked}
ON CONFLICT (shop, customer) DO UPDATE
SET points = greatest(t.points - t.owed + excluded.points - excluded.owed, 0),
    owed = greatest(t.owed - t.points + excluded.owed - excluded.points, 0)
