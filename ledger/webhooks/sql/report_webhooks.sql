-- Progress from before a resume is dropped. So is a position that is ahead of a restored ledger.
UPDATE till.webhooks w
SET lease           = CASE WHEN NOT r.finished THEN w.lease END,
    leased_until    = CASE WHEN r.finished THEN now() ELSE now() + $2 END,
    position        = CASE WHEN r.revision >= w.resumed_in AND r.position <= s.seq THEN r.position ELSE w.position END,
    failures        = CASE WHEN r.revision >= w.resumed_in THEN r.failures ELSE w.failures END,
    next_attempt_at = CASE WHEN r.revision >= w.resumed_in THEN r.next_attempt_at ELSE w.next_attempt_at END,
    status          = CASE WHEN r.revision >= w.resumed_in AND r.gone THEN 'disabled' ELSE w.status END,
    last_response   = r.last_response
FROM till.shops s, jsonb_to_recordset($1) AS r (
    id uuid, token uuid, revision bigint, position bigint, failures integer, next_attempt_at timestamptz,
    last_response jsonb, gone boolean, finished boolean
)
WHERE w.id = r.id AND w.lease = r.token AND s.number = w.shop AND w.ledger = (SELECT till.identity())
RETURNING r.token, w.revision <> r.revision
