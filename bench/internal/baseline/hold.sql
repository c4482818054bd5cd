-- The whole hold in one statement and one round trip. Items are locked in order, so that carts cannot deadlock.
-- A short item, a passed limit and an unknown SKU each break a constraint.
WITH cart AS MATERIALIZED (
    SELECT sku, quantity, price, most FROM unnest($4::text[], $5::bigint[]) AS line (sku, quantity) JOIN items USING (sku)
    ORDER BY sku FOR NO KEY UPDATE OF items
), taken AS (
    UPDATE items SET stock = stock - quantity FROM cart WHERE items.sku = cart.sku
), allowed AS (
    INSERT INTO allowances AS a (customer, sku, units, most) SELECT $3, sku, quantity, most FROM cart
    ON CONFLICT (customer, sku) DO UPDATE SET units = a.units + excluded.units
)
INSERT INTO checkouts (id, idempotency_key, customer, skus, quantities, reference, expires_at, total)
SELECT $1, $2, $3, $4, $5, $6, now() + $7 * interval '1 second', CASE count(*) WHEN cardinality($4) THEN sum(price * quantity) END FROM cart
RETURNING total
