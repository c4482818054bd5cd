WITH due AS MATERIALIZED (
    SELECT w.id, s.id AS shop, s.history::text
    FROM till.webhooks w
    JOIN till.shops s ON s.number = w.shop
    WHERE w.status = 'active'
      AND w.ledger = (SELECT till.identity())
      AND w.position < s.seq
      AND w.leased_until <= now()
      AND (w.next_attempt_at IS NULL OR w.next_attempt_at <= now())
    ORDER BY w.leased_until
    LIMIT $1
    FOR UPDATE OF w SKIP LOCKED
)
UPDATE till.webhooks w
SET lease = gen_random_uuid(), leased_until = now() + $2
FROM due
WHERE w.id = due.id
RETURNING w.id, w.lease, w.revision, w.position, w.failures, w.last_response, due.shop, w.url, w.types, coalesce(w.batch, 0),
    CASE WHEN w.old_secret_until > now() THEN ARRAY[w.secret, w.old_secret] ELSE ARRAY[w.secret] END,
    due.history, w.allows_plain_http
