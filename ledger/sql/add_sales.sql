INSERT INTO till.daily_sales AS s (shop, day, payment, orders, total, refunded, points, points_refunded)
SELECT * FROM unnest($1::integer[], $2::date[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[])
ON CONFLICT (shop, day, payment) DO UPDATE
SET orders = s.orders + excluded.orders, total = s.total + excluded.total, refunded = s.refunded + excluded.refunded,
    points = s.points + excluded.points, points_refunded = s.points_refunded + excluded.points_refunded
