-- Points pay a debt first, and what a balance cannot cover becomes one.
MERGE INTO till.balances t USING {placed} ON t.ctid = asked.place
WHEN MATCHED THEN UPDATE SET points = greatest(t.points - t.owed + asked.points, 0), owed = greatest(t.owed - t.points - asked.points, 0)
WHEN NOT MATCHED THEN INSERT (shop, customer, points, owed) VALUES (shop, customer, greatest(points, 0), greatest(-points, 0))
