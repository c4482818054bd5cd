-- The whole sale in one statement and one round trip. It returns no row if the item is short,
-- breaks the wallet's CHECK if the customer is, and leaves the total NULL for a stranger.
WITH item AS (
    UPDATE items SET stock = stock - $5 WHERE sku = $4 AND stock >= $5
    RETURNING price * $5 AS total
), wallet AS (
    UPDATE wallets SET points = points - item.total FROM item WHERE customer = $3
    RETURNING item.total
)
INSERT INTO orders (id, idempotency_key, customer, sku, quantity, total)
SELECT $1, $2, $3, $4, $5, (SELECT total FROM wallet) FROM item
RETURNING total
