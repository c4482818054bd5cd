-- A rewrite waits until the outboxes have been trimmed, and follows the last by half an hour at least.
INSERT INTO till.aof_rewrite AS r (wanted_at, due_at) VALUES (now(), now() + interval '5 seconds')
ON CONFLICT (one) DO UPDATE
SET wanted_at = now(), due_at = coalesce(r.due_at, greatest(excluded.due_at, r.asked_at + interval '30 minutes'))
