SELECT e.* FROM unnest($2::bytea[]) AS asked,
LATERAL (SELECT seq FROM till.waits WHERE shop = $1 AND spot = asked LIMIT 1) w,
LATERAL (SELECT {record} FROM till.records e WHERE shop = $1 AND seq = w.seq ORDER BY seq LIMIT 1) e
