WITH balance AS (DELETE FROM till.balances WHERE shop = $1 AND customer = $2),
    allowances AS (DELETE FROM till.allowances WHERE shop = $1 AND customer = $2),
    uses AS (DELETE FROM till.customer_uses WHERE shop = $1 AND customer = $2)
INSERT INTO till.erasures (shop, customer, digest, alias, epoch, seq, at) VALUES ($1, $2, till.digest($2), $3, $4, $5, $6)
