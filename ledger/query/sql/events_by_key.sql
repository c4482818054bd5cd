-- The last event under each key, with its place among those asked for.
SELECT e.*, asked.place
FROM unnest($1::integer[], $2::uuid[]) WITH ORDINALITY AS asked (shop, digest, place),
LATERAL (SELECT {record} FROM till.records e WHERE key_digest = asked.digest AND shop = asked.shop ORDER BY e.period DESC LIMIT 1) e
