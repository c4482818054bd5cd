-- A lot is the first bits of the hash of the seed $4 and an entry. $5 is the entry before the page, or empty.
SELECT entry FROM till.draw_entries
WHERE shop = $1 AND draw = $2 AND lot >= $3 AND ($5::bytea = '' OR sha256($4 || uuid_send(entry)) > sha256($4 || $5::bytea))
ORDER BY lot, sha256($4 || uuid_send(entry)) LIMIT $6
