SELECT digest, used.period
FROM unnest($2::uuid[]) AS digest,
LATERAL (
    (SELECT period::bigint FROM till.records e WHERE key_digest = digest AND shop = $1 ORDER BY e.period DESC LIMIT 1)
    UNION ALL
    (SELECT period FROM till.events_1 WHERE key_digest = digest AND shop = $1 ORDER BY period DESC LIMIT 1)
    LIMIT 1
) used
