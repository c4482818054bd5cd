SELECT digest, used.period FROM unnest($2::uuid[]) AS digest,
LATERAL (SELECT period FROM till.records WHERE key_digest = digest AND shop = $1 ORDER BY period DESC LIMIT 1) used
