INSERT INTO till.daily_sales AS s (shop, day, payment, orders, total, refunded)
VALUES ($1, $2, $3, $4, $5::bigint, $6::bigint)
ON CONFLICT (shop, day, payment) DO UPDATE
SET orders = s.orders + excluded.orders, total = s.total + excluded.total, refunded = s.refunded + excluded.refunded
