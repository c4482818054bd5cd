INSERT INTO till.erasures (shop, customer, digest, alias, epoch, seq, at) VALUES ($1, $2, till.digest($2), $3, $4, $5, $6)
