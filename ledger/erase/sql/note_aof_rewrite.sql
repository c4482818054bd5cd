-- What was deleted in the last moments may have been too late for this rewrite.
UPDATE till.aof_rewrite
SET asked_at = now(), due_at = CASE WHEN wanted_at > now() - interval '5 seconds' THEN now() + interval '30 minutes' END
